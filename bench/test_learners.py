"""Fits against scikit-learn's, and their peak memory."""

import tracemalloc

import numpy as np
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import lglg
from faces import faces


def peak_bytes(fit, X):
    """The input, and the most that the fit allocates beside it."""
    tracemalloc.start()
    fit()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return X.nbytes + peak


def test_wpca(race):
    X = lglg.GLG().transform(faces(1196))
    ours, theirs = lambda: lglg.WPCA().fit(X), lambda: PCA(whiten=True).fit(X)
    what = f"WPCA fit, 1,196 x 56,100 (peak {peak_bytes(ours, X) / X.nbytes:.1f}x the input)"
    race(what, ours, theirs, "scikit-learn PCA", "6x", rounds=1)


def test_wpca_components(race):
    X = lglg.GLG().transform(faces(1196))
    ours, theirs = lambda: lglg.WPCA().fit(X).components_, lambda: PCA(whiten=True).fit(X)
    race("WPCA fit, and reading components_", ours, theirs, "scikit-learn PCA", rounds=1)


def test_srlda(race):
    X = np.ascontiguousarray(lglg.GLG().transform(faces(2000))[:, :50_000])
    y = np.arange(2000) % 248
    ours, theirs = lambda: lglg.SRLDA().fit(X, y), lambda: LinearDiscriminantAnalysis().fit(X, y)
    what = f"SR-LDA fit, 2,000 x 50,000, 248 classes (peak {peak_bytes(ours, X) / 1e9:.1f} GB)"
    race(what, ours, theirs, "scikit-learn LDA", "4x", rounds=1)

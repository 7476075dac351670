"""Every method on the crop cases: rank-1 accuracy, strangers named, and time on one thread.

python bench/methods.py CASES
"""

import sys
import time

from threadpoolctl import threadpool_limits

import lglg
from accuracy import named
from cases import load, print_table
from lglg.methods import methods


def measure(method, cases, timed):
    figures = []
    for case in cases:
        try:
            figures.append(case.rank1_of(case.enrolled(method=method)))
        except lglg.InputError:  # Fisher LDA, with one image a person
            figures.append("-")
    gallery = timed.enrolled(method=method)
    gallery.n_jobs = 1
    with threadpool_limits(1):
        start = time.perf_counter()
        timed.rank1_of(gallery)
        milliseconds = 1000 * (time.perf_counter() - start) / len(timed.probes)
    return method.name, *figures, *named(timed, len(timed.people) // 2, method, 5), milliseconds


def main(root):
    cases = load(root, crops_only=True)
    timed = next(case for case in cases if case.name == "orl-5")
    names = (case.name.removeprefix("yaleb-") for case in cases)
    print_table(
        ["method", *names, "strangers named", "known named", "ms a probe"],
        (measure(method, cases, timed) for method in methods()),
    )


if __name__ == "__main__":
    main(*sys.argv[1:])

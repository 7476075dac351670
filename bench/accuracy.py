"""The default method beside its peers: rank-1 accuracy, and strangers turned away.

python bench/accuracy.py CASES [--dlib]

--dlib adds dlib's ResNet, alone and fused. It needs dlib-bin and face_recognition_models.
"""

import sys

import numpy as np

import lglg
import peers
from cases import as_arguments, load, of, print_table

DRAWS = 20
PROBES_A_DRAW = 200


def lbph(case, prepare, radius):
    def grey(picture):
        size = lglg.Method().size if case.is_photos else picture.image.shape[:2]
        return np.rint(prepare(picture.crop(size))).astype(np.uint8)

    gallery = case.usable(case.gallery)
    recogniser = peers.lbph([grey(picture) for picture in gallery], radius=radius)
    nearest = (recogniser.predict(grey(probe))[0] for probe in case.usable(case.probes))
    return case.rank1(gallery[index].person for index in nearest)


def closed_set(case):
    return (
        case.name,
        case.rank1_of(case.enrolled()),
        case.held_out().rank1_of(case.held_out().enrolled()),
        case.rank1_of(case.enrolled(method="lglg-wpca")),
        lbph(case, lambda face: face, 1),
        lbph(case, lambda face: 127.5 + 12.75 * lglg.tan_triggs(face), 2),
    )


def with_network(case):
    import dlib_network

    enrolled, probes = dlib_network.embeddings(case)
    gallery = case.usable(case.gallery)
    nearest = np.linalg.norm(probes[:, None] - enrolled, axis=2).argmin(axis=1)
    fused = (
        case.rank1_of(case.enrolled(method=method, embeddings=enrolled), embeddings=probes)
        for method in ("lglg-phase", "lglg-wpca", "lglg-kp-wpca")
    )
    return case.name, case.rank1(gallery[index].person for index in nearest), *fused


def named(case, count, method=None, draws=DRAWS):
    """Percent of strangers' probes named, and of known ones named rightly, over draws of people."""
    rng, strangers, known = np.random.default_rng(0), [], []
    usable = case.usable(case.probes)
    for _ in range(draws):
        people = set(rng.choice(case.people, count, replace=False))
        gallery = case.enrolled(of(people, case.usable(case.gallery)), method)
        probes = [usable[index] for index in rng.permutation(len(usable))[:PROBES_A_DRAW]]
        for probe, match in zip(probes, gallery.identify(**as_arguments(probes)), strict=True):
            if probe.person in people:
                known.append(match.person == probe.person)
            else:
                strangers.append(match.person is not None)
    return 100 * np.mean(strangers), 100 * np.mean(known)


def open_set(case):
    few = [named(case, count)[0] for count in (1, 3, 10)]
    halves = (named(part, len(part.people) // 2) for part in (case, case.held_out()))
    return case.name, *few, *(figure for half in halves for figure in half)


def main(root, *options):
    cases = load(root)
    headings = ["lglg-phase", "held-out people", "lglg-wpca", "LBPH", "LBPH + Tan-Triggs"]
    print_table(["rank-1", *headings], map(closed_set, cases), mean=True)
    halves = ["half", "known named", "held-out: half", "known named"]
    print_table(["strangers named", "1 enrolled", "3", "10", *halves], map(open_set, cases))
    if "--dlib" in options:
        headings = ["dlib ResNet", "+ lglg-phase", "+ lglg-wpca", "+ lglg-kp-wpca"]
        print_table(["rank-1", *headings], map(with_network, cases), mean=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

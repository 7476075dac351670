"""The default method with 10,000 faces of other sets' people added to each case.

python bench/distractors.py CASES
"""

import copy
import functools
import sys

import numpy as np

import lglg
from cases import as_arguments, load, of, print_table
from faces import warped

ADDED = 10_000


def data_set(case):
    return case.name.split("-")[0]


def crowd(cases, without):
    """A gallery of warped faces, taken in turn from each of the other data sets."""
    size, pools = lglg.Method().size, {}
    for case in cases:
        if data_set(case) != without:
            clear = case.gallery if "cover" in case.name else case.gallery + case.probes
            pools.setdefault(data_set(case), []).extend(case.usable(clear))
    pools = list(pools.values())

    def face(index):
        pool = pools[index % len(pools)]
        return warped(pool[index // len(pools) % len(pool)].crop(size), index, *size)

    gallery = lglg.Gallery(crops=True)
    gallery.enroll(map(face, range(ADDED)), (f"added-{index}" for index in range(ADDED)))
    return gallery


def joined(crowd, pictures):
    gallery = copy.copy(crowd)
    gallery.enroll(**as_arguments(pictures), people=[picture.person for picture in pictures])
    return gallery


def measure(case, crowd):
    probes, gallery = case.usable(case.probes), joined(crowd, case.usable(case.gallery))
    matches = gallery.identify(**as_arguments(probes))
    guesses = [match.candidates[0].person for match in matches]

    # Comparing everything takes half a second, so it is taken to be right where lglg names rightly.
    exhaustive, people = list(guesses), gallery.people
    doubtful = [i for i, probe in enumerate(probes) if matches[i].person != probe.person]
    scores = gallery.scores(**as_arguments([probes[index] for index in doubtful]))
    for index, row in zip(doubtful, scores, strict=True):
        exhaustive[index] = people[row.argmax()]

    half = joined(crowd, of(case.people[::2], case.usable(case.gallery)))
    strangers = half.identify(**as_arguments(of(case.people[1::2], probes)))
    named = 100 * np.mean([match.person is not None for match in strangers])
    return case.name, case.rank1(guesses), case.rank1(exhaustive), named


def main(root):
    cases = load(root)
    crowd_without = functools.lru_cache(1)(functools.partial(crowd, cases))
    print_table(
        ["case", "rank-1", "with no shortlist", "strangers named"],
        (measure(case, crowd_without(data_set(case))) for case in cases),
        mean=True,
    )


if __name__ == "__main__":
    main(*sys.argv[1:])

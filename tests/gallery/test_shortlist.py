"""The search at each of the gallery sizes that change its first pass."""

import numpy as np
import pytest

from synthetic import gallery_of, name, picture


@pytest.mark.parametrize("count", [600, 4_100, 20_100])
def test_the_shortlist_finds_moved_mirrored_and_covered_faces(count):
    gallery, rng = gallery_of(count), np.random.default_rng(0)
    people, probes = rng.choice(count, 30), []
    for index, person in enumerate(people):
        probe = picture(person, 1)
        if index % 3 == 0:
            probe[14:] = rng.integers(0, 255, probe[14:].shape)
        else:
            probe = np.roll(probe, rng.integers(-5, 6, 2), (0, 1))[:, :: rng.choice([1, -1])]
        probes.append(probe)
    assert [m.candidates[0].person for m in gallery.identify(probes)] == list(map(name, people))

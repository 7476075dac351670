import pickle
import subprocess
import sys
import unicodedata

import numpy as np
import pytest
from PIL import Image

import lglg
from lglg.methods import DEFAULT_METHOD, methods
from synthetic import gallery_of, name, picture, probes

each_method = pytest.mark.parametrize("method", [method.name for method in methods()])
both_kinds = pytest.mark.parametrize("method", [DEFAULT_METHOD, "lglg-wpca"])


@each_method
def test_every_method_enrols_identifies_saves_and_forgets(method, tmp_path):
    gallery = gallery_of(5, method, takes=2)
    matches = gallery.identify([*probes(5), picture(77)])
    assert [match.person for match in matches] == [*gallery.people, None]
    scores = gallery.scores(probes(5))
    np.testing.assert_array_equal(scores.max(axis=1), [match.score for match in matches[:5]])

    gallery.save(tmp_path / "g")
    loaded = lglg.Gallery.load(tmp_path / "g")
    assert (loaded.method, loaded.crops, loaded.people) == (gallery.method, True, gallery.people)
    np.testing.assert_array_equal(loaded.scores(probes(5)), scores)

    for person in (1, 0, 4, 3):
        loaded.remove(name(person))
        assert loaded.identify(picture(person, 99))[0].person is None
        assert loaded.identify(picture(2, 99))[0].person == name(2)


@both_kinds
@pytest.mark.parametrize("people", [1, 2, 3, 40])
def test_small_galleries_name_their_people_and_no_stranger(people, method):
    gallery = gallery_of(people, method)
    matches = gallery.identify(probes(people + 3))
    assert [match.person for match in matches] == [*gallery.people, None, None, None]
    for match in matches:
        scores = [candidate.score for candidate in match.candidates]
        assert len(scores) == min(people, 5)
        assert np.isfinite(scores).all()
        assert scores == sorted(scores, reverse=True)


@both_kinds
def test_one_at_a_time_equals_all_at_once(method):
    gallery = lglg.Gallery(method, crops=True)
    for person in range(7):
        gallery.enroll(picture(person), name(person))
    np.testing.assert_array_equal(
        gallery.scores(probes(7)), gallery_of(7, method).scores(probes(7))
    )


@both_kinds
def test_a_result_depends_on_neither_batch_nor_threads(method):
    gallery = gallery_of(9, method, n_jobs=3)
    together = gallery.identify(probes(130))
    gallery.n_jobs = 1
    assert together[::9] == [gallery.identify([image])[0] for image in probes(130)[::9]]


def test_a_large_gallery_refits_only_when_it_has_doubled():
    method = lglg.Method("lglg-wpca", height=30, width=30)
    gallery = gallery_of(130, method)
    before = gallery.scores(probes(3))
    gallery.enroll(picture(130), name(130))
    np.testing.assert_array_equal(gallery.scores(probes(3))[:, :130], before)
    gallery.enroll([picture(p) for p in range(131, 260)], map(name, range(131, 260)))
    expected = gallery_of(260, method).scores(probes(3))
    np.testing.assert_array_equal(gallery.scores(probes(3)), expected)


def test_the_model_comes_from_the_training_images_alone(tmp_path):
    gallery = lglg.Gallery("go-flda", crops=True)
    others = [(person, take) for person in range(50, 70) for take in range(3)]
    gallery.train([picture(*pair) for pair in others], [name(person) for person, _ in others])
    gallery.enroll(picture(0), name(0))
    before = gallery.scores(probes(2))
    gallery.save(tmp_path / "g")
    gallery = lglg.Gallery.load(tmp_path / "g")
    gallery.enroll(picture(1), name(1))
    assert gallery.people == [name(0), name(1)]
    np.testing.assert_array_equal(gallery.scores(probes(2))[:, :1], before)
    assert [match.person for match in gallery.identify(probes(2))] == gallery.people


@pytest.mark.parametrize(
    ("method", "people", "cause"), [("gp-srlda", 1, "two classes"), ("gp-flda", 3, "two images")]
)
def test_labels_that_a_learner_cannot_use(method, people, cause):
    with pytest.raises(lglg.InputError, match=cause):
        gallery_of(people, method)


def test_every_kind_of_image_gives_one_answer(tmp_path):
    grey = picture(1, 5)
    Image.fromarray(grey).save(tmp_path / "grey.png")
    frozen = grey.copy()
    frozen.flags.writeable = False
    kinds = [
        tmp_path / "grey.png",
        str(tmp_path / "grey.png"),
        Image.fromarray(grey).convert("RGBA"),
        frozen,
        grey[..., None],
        np.asfortranarray(grey),
        grey[::-1, ::-1].copy()[::-1, ::-1],
        np.dstack([grey] * 3)[:, :, ::-1],
        np.dstack([grey] * 3 + [255 - grey]),
        grey.astype(np.uint16) * 16,
        grey / 255,
        grey.astype(np.float32),
    ]
    gallery = gallery_of(3)
    np.testing.assert_allclose(
        gallery.scores(kinds), gallery.scores([grey] * len(kinds)), atol=2e-3
    )


def test_opencv_users_can_say_bgr():
    rgb = np.dstack([picture(0), picture(1), picture(2)])
    expected = gallery_of(3).scores(rgb)
    np.testing.assert_array_equal(gallery_of(3, bgr=True).scores(rgb[..., ::-1]), expected)
    assert not np.array_equal(gallery_of(3).scores(rgb[..., ::-1]), expected)


def test_crops_of_any_size():
    sizes = [(40, 50), (333, 401), (2000, 1700)]
    images = [Image.fromarray(picture(1)).resize(size) for size in sizes]
    assert [match.person for match in gallery_of(3).identify(images)] == [name(1)] * 3


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        (np.zeros((50, 50)), "image 1: the image is blank"),
        (np.full((50, 50, 3), 200, np.uint8), "image 1: the image is blank"),
        (np.full((50, 50), np.nan), "image 1: .*NaN"),
        (picture(5) - 100.0, "image 1: .*negative"),
        (picture(5)[:9], "image 1: .*smaller than a block"),
        (np.ones((5, 5, 5, 5)), "image 1: .*shape"),
        ("missing.png", "missing.png: No such file"),
    ],
)
def test_an_unusable_image_is_named_and_changes_nothing(image, cause):
    gallery = gallery_of(2)
    with pytest.raises(lglg.ImageError, match=cause) as caught:
        gallery.enroll([picture(8), image], ["new", "bad"])
    with pytest.raises(lglg.ImageError, match=cause):
        gallery.scores([picture(8), image])
    assert gallery.people == [name(0), name(1)]

    good, bad = gallery.identify([picture(0, 1), image])
    assert good.person == name(0)
    assert (bad.person, bad.candidates, bad.error) == (None, [], str(caught.value))

    errors = []
    assert gallery.enroll([picture(8), image], ["new", "bad"], on_error=errors.append) == 1
    assert [str(error) for error in errors] == [bad.error]


def test_the_same_image_is_enrolled_once_and_under_one_name():
    gallery = gallery_of(2)
    assert gallery.enroll([picture(0), picture(0, 1), picture(0, 1)], name(0)) == 1
    with pytest.raises(lglg.ImageError, match=r"image 0: .*already enrolled as 'person-1'"):
        gallery.enroll([picture(1)], ["impostor"])
    with pytest.raises(lglg.ImageError, match=r"image 1: .*already enrolled as 'a'"):
        gallery.enroll([picture(5), picture(5)], ["a", "b"])
    assert gallery.face_counts == {name(0): 2, name(1): 1}


def test_both_spellings_of_an_accent_are_one_person():
    gallery = lglg.Gallery(crops=True)
    decomposed = unicodedata.normalize("NFD", "Zoë")
    gallery.enroll([picture(0), picture(0, 1)], ["Zoë", decomposed])
    assert gallery.people == ["Zoë"]
    gallery.remove(decomposed)
    assert gallery.people == []
    assert gallery.identify(picture(0))[0][:2] == (None, [])


@pytest.mark.parametrize(
    ("people", "cause"),
    [
        (["a"], "one item for each image"),
        (["a", "b", "c"], "one item for each image"),
        (["a", " "], "empty"),
        (["a", 7], "string"),
        (["a", "b\0"], "NUL"),
        (["a", "\udcff"], "UTF-8"),
        (["a", "b" * 2000], "limit"),
    ],
)
def test_bad_names(people, cause):
    gallery = lglg.Gallery(crops=True)
    with pytest.raises(lglg.InputError, match=cause):
        gallery.enroll([picture(0), picture(1)], people)
    assert len(gallery) == 0


def test_bad_requests():
    with pytest.raises(lglg.InputError, match="nobody named 'ada'"):
        gallery_of(1).remove("ada")
    with pytest.raises(lglg.InputError, match=r"no method 'lbph'.*lglg-wpca"):
        lglg.Gallery("lbph")
    with pytest.raises(lglg.InputError, match="false-accept rate"):
        lglg.Gallery(false_accept_rate=1)
    with pytest.raises(lglg.InputError, match="learns nothing"):
        lglg.Gallery("cov-gw-rd", crops=True).train(picture(0), "a")


def test_pickle():
    gallery = gallery_of(3, "lglg-wpca")
    assert pickle.loads(pickle.dumps(gallery)).identify(probes(3)) == gallery.identify(probes(3))


@both_kinds
def test_recognising_imports_nothing_heavy(method, tmp_path):
    gallery_of(3, method).save(tmp_path / "g")
    Image.fromarray(picture(1, 1)).save(tmp_path / "p.png")
    script = (
        "import sys, lglg\n"
        "assert lglg.Gallery.load('g').identify(['p.png'])[0].person == 'person-1'\n"
        "assert lglg.verify('p.png', 'p.png', crops=True)\n"
        "assert not {'sklearn', 'scipy', 'cv2', 'rich'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)

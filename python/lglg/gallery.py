"""Enrol people, identify them, and keep them in a file."""

import itertools
import json
import os
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Self, TypeAlias, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lglg import _core
from lglg._arguments import count, threads
from lglg.deep import Network, OnnxNetwork
from lglg.errors import ImageError, InputError
from lglg.faces import FaceFinder, Found, Outcome, Which
from lglg.images import ImageLike
from lglg.landmarks import Landmarker, Landmarks
from lglg.methods import DEFAULT_METHOD, Method
from lglg.results import Candidate, Match
from lglg.sources import in_step, sources
from lglg.spreading import Client, batches
from lglg.text import person_name

if TYPE_CHECKING:
    from lglg.detection import Detector

Images: TypeAlias = Iterable[ImageLike] | ImageLike
OnError: TypeAlias = Callable[[ImageError], object] | None

_BATCH = 126  # faces that go to the engine together


class Known(TypedDict, total=False):
    """What the caller may add about the images of a call. Each list has one item an image."""

    crops: bool | None
    """Overrides the gallery's setting."""
    eyes: Iterable[ArrayLike | None]
    """((x, y), (x, y)), image-left first, in place of detection."""
    landmarks: Iterable[Landmarks | None]
    """49 or 68 points, or a .pts file. They give the eyes, and lglg-kp-wpca its key points."""
    embeddings: Iterable[ArrayLike]
    """A deep network's outputs, in place of calling `network`."""


class Gallery:
    """Known people, and the method that recognises them. Threads may share one.

    An image is a path, a Pillow image, or a grey or RGB array.

    Parameters
    ----------
    method
        A name that `lglg methods` lists, or a `Method`.
    crops
        The images are face crops of any size, so detection is skipped.
    false_accept_rate
        The share of strangers' images that may be given a name. Use 0.001 for a door.
    detector
        From `lglg.detection`, or any function from pixels to faces.
    network
        A deep network to fuse with: an ONNX file, a hub name, or a function. See `lglg.deep`.
    landmarker
        Finds the key points for "lglg-kp-wpca". See `lglg.landmarks`.
    bgr
        Colour arrays are in OpenCV's channel order.
    n_jobs
        Threads to use; -1 is every usable core.
    client
        A `dask.distributed.Client`, on whose workers `enroll` and `train` read and encode images.
    """

    def __init__(
        self,
        method: str | Method = DEFAULT_METHOD,
        *,
        crops: bool = False,
        false_accept_rate: float = _core.DEFAULT_FALSE_ACCEPT_RATE,
        detector: "Detector | None" = None,
        network: Network | str | os.PathLike[str] | None = None,
        landmarker: Landmarker | None = None,
        bgr: bool = False,
        n_jobs: int | None = -1,
        client: Client | None = None,
    ) -> None:
        self.detector = detector
        self.network = OnnxNetwork(network) if isinstance(network, str | os.PathLike) else network
        self.landmarker = landmarker
        self.bgr = bgr
        self.n_jobs = n_jobs
        self.client = client
        settings = _core.Settings()
        settings.crops, settings.false_accept_rate = bool(crops), false_accept_rate
        if isinstance(self.network, OnnxNetwork):
            settings.network = self.network.to_json()
        chosen = method if isinstance(method, Method) else Method(method)
        # Readers take this reference once. Writers hold the lock and replace it, never change it.
        self._engine = _core.Gallery(chosen.engine, settings)
        self._new_lock()

    @classmethod
    def load(cls, path: str | os.PathLike[str], **options: Any) -> Self:
        """Open a saved gallery. `options` are the parameters from `detector` on.

        The file is mapped, and each face is checked on first use. Raises `GalleryFileError` if it
        is damaged, foreign or too new.
        """
        if saved := {"method", "crops", "false_accept_rate"} & options.keys():
            raise TypeError(f"load() takes {min(saved)} from the file")
        gallery = cls(**options)
        gallery._engine = _core.Gallery.load(path)
        if gallery.network is None and (network := gallery._engine.settings().network):
            gallery.network = OnnxNetwork(**json.loads(network))
        return gallery

    def save(self, path: str | os.PathLike[str], *, replace: bool = True) -> None:
        """Write the gallery atomically, for its owner only.

        Raises `GalleryFileError` rather than overwrite a file that is not a gallery, and
        `GalleryChangedError` if the file has changed since this gallery was loaded from it or saved
        to it. With `replace=False`, any other gallery at `path` is kept too.
        """
        with self._lock:
            engine = self._engine.copy()
            engine.save(path, replace)
            self._engine = engine

    def check(self) -> None:
        """Verify every checksum of the file that the gallery was loaded from."""
        self._engine.check()

    @property
    def method(self) -> Method:
        return Method.of(self._engine.method())

    @property
    def crops(self) -> bool:
        return self._engine.settings().crops

    @property
    def people(self) -> list[str]:
        """Their names, in the order of their first enrolment."""
        return self._engine.people()

    @property
    def face_counts(self) -> dict[str, int]:
        engine = self._engine
        return dict(zip(engine.people(), engine.face_counts(), strict=True))

    @property
    def threshold(self) -> float:
        """The evidence that it takes to be named. It rises with the number of faces."""
        return self._engine.threshold()

    @property
    def false_accept_rate(self) -> float:
        return self._engine.settings().false_accept_rate

    @false_accept_rate.setter
    def false_accept_rate(self, rate: float) -> None:
        with self._lock:
            engine, settings = self._engine.copy(), self._engine.settings()
            settings.false_accept_rate = rate
            engine.configure(settings)
            self._engine = engine

    def enroll(
        self,
        images: Images,
        people: Iterable[str] | str,
        *,
        on_error: OnError = None,
        **known: Unpack[Known],
    ) -> int:
        """Add images, with one name each or one for all, and return how many were new.

        An image that is unusable, shows several faces of similar size, or is enrolled under another
        name raises `ImageError`, and the gallery stays as it was. Pass `on_error` to be called with
        the error instead and go on.
        """
        return self._add(_core.Edit.enroll, images, people, on_error, known)

    def train(
        self,
        images: Images,
        people: Iterable[str] | str,
        *,
        on_error: OnError = None,
        **known: Unpack[Known],
    ) -> int:
        """As `enroll`, for images that the method learns from in place of the enrolled ones."""
        return self._add(_core.Edit.train, images, people, on_error, known)

    def remove(self, person: str) -> None:
        """Forget a person: their name, their crops, and their part in the fitted model."""
        self._change(lambda edit: edit.remove(person_name(person)))

    def refit(self) -> None:
        """Fit the method's learner now. Past 128 faces, `enroll` does so only on each doubling."""
        self._change(_core.Edit.refit)

    def identify(self, images: Images, *, top: int = 5, **known: Unpack[Known]) -> list[Match]:
        """One `Match` an image, for its largest face, with the `top` nearest people."""
        return [matches[0] for matches in self._identify(images, "largest", top, known)]

    def identify_all(
        self, images: Images, *, top: int = 5, **known: Unpack[Known]
    ) -> list[list[Match]]:
        """For each image, a `Match` for every face, largest first, or one that holds the error."""
        return list(self._identify(images, "all", top, known))

    def scores(self, images: Images, **known: Unpack[Known]) -> NDArray[np.float32]:
        """(images, people): each person's best score, with columns in the order of `people`.

        Every face is compared, with no shortlist. An unusable image raises `ImageError`.
        """
        engine = self._engine
        blocks = [np.empty((0, len(engine.people())), np.float32)]
        for batch in batches(self._find(engine, images, "largest", known), _BATCH):
            faces = [_only_face(outcome) for outcome in batch]
            blocks.append(engine.scores(faces, threads(self.n_jobs)))
        return np.concatenate(blocks)

    def calibrate(self, strangers: Images, **known: Unpack[Known]) -> float:
        """Set the threshold from images of people who are not enrolled, and return it.

        It takes at least 1 / `false_accept_rate` usable images, from your own camera and of as many
        people as you can find. The threshold still rises as the gallery grows.
        """
        with self._lock:
            matches = self.identify(strangers, top=1, **known)
            engine = self._engine.copy()
            engine.calibrate([m.evidence for m in matches if m.evidence is not None])
            self._engine = engine
            return engine.threshold()

    def __len__(self) -> int:
        """The number of enrolled faces."""
        return self._engine.size()

    def __repr__(self) -> str:
        return f"<Gallery {self.method.name}: {len(self.people)} people, {len(self)} faces>"

    def __copy__(self) -> Self:
        """An independent gallery. It is cheap, because the two share their faces."""
        twin = type(self).__new__(type(self))
        vars(twin).update(vars(self))
        twin._new_lock()
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_engine": self._engine.to_bytes(), "_lock": None, "client": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _engine=_core.Gallery.from_bytes(state["_engine"]))
        self._new_lock()

    def _new_lock(self) -> None:
        self._lock = threading.RLock()
        _GALLERIES.add(self)

    def _find(
        self, engine: _core.Gallery, images: Images, which: Which, known: Known
    ) -> Iterator[Outcome]:
        lists: dict[str, Any] = dict(known)
        crops = lists.pop("crops", None)
        method = Method.of(engine.method())
        client = self.client if which == "only" else None
        finder = FaceFinder(
            method.size,
            engine.settings().crops if crops is None else crops,
            self.detector,
            self.bgr,
            method.engine.uses_keypoints,
            self.landmarker,
            self.network,
            method if client else None,
        )
        return finder.attempt_each(sources(images, **lists), which, threads(self.n_jobs), client)

    def _identify(
        self, images: Images, which: Which, top: int, known: Known
    ) -> Iterator[list[Match]]:
        engine, top = self._engine, count("top", top)
        for batch in batches(self._find(engine, images, which, known), _BATCH):
            faces = [found.face for outcome in batch for found in outcome.found]
            answers = iter(engine.identify(faces, top, threads(self.n_jobs)))
            for outcome in batch:
                matches = [_match(next(answers), found) for found in outcome.found]
                yield matches or [Match(None, [], error=str(outcome.error))]

    def _add(
        self,
        add: Callable[[_core.Edit, _core.Face, str], bool],
        images: Images,
        people: Iterable[str] | str,
        on_error: OnError,
        known: Known,
    ) -> int:
        with self._lock:
            engine, edit, added = self._engine, None, 0
            outcomes = self._find(engine, images, "only", known)
            if isinstance(people, str):
                rows: Iterable[tuple[Any, ...]] = zip(outcomes, itertools.repeat(people))
            else:
                rows = in_step(outcomes, people=people)
            for outcome, person in rows:
                try:
                    face = _only_face(outcome)
                    if edit is None:
                        engine = _fused_for(engine, face)
                        edit = _core.Edit(engine)
                    with _naming(outcome.name):
                        added += add(edit, face, person_name(person))
                except ImageError as error:
                    if on_error is None:
                        raise
                    on_error(error)
            if edit is not None:
                self._finish(edit, engine)
            return added

    def _change(self, change: Callable[[_core.Edit], None]) -> None:
        with self._lock:
            edit = _core.Edit(self._engine)
            change(edit)
            self._finish(edit, self._engine)

    def _finish(self, edit: _core.Edit, engine: _core.Gallery) -> None:
        self._engine = edit.finish(threads(self.n_jobs), Method.of(engine.method()).learn)


def _only_face(outcome: Outcome) -> _core.Face:
    if outcome.error:
        raise outcome.error
    return outcome.found[0].face


@contextmanager
def _naming(image: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise type(error)(f"{image}: {error}") from None


def _fused_for(engine: _core.Gallery, face: _core.Face) -> _core.Gallery:
    """An empty gallery learns the length of a network's output from its first face."""
    method = Method.of(engine.method())
    if engine.size() > 0 or method.engine.embedding > 0 or not face.embedding:
        return engine
    fused = Method(method.name, **{**method.parameters, "embedding": len(face.embedding)})
    return engine.with_method(fused.engine, 1)


def _match(answer: _core.Match, found: Found) -> Match:
    candidates = [Candidate(*pair) for pair in answer.candidates]
    evidence = answer.evidence if candidates else None
    return Match(answer.person, candidates, evidence, answer.threshold, found.box)


def _unlock_after_fork() -> None:
    """A lock that another thread held during fork() would stay locked in the child for good."""
    for gallery in list(_GALLERIES):
        gallery._new_lock()


_GALLERIES: "weakref.WeakSet[Gallery]" = weakref.WeakSet()
os.register_at_fork(after_in_child=_unlock_after_fork)

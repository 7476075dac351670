"""Running methods on protocols."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from lglg.errors import InputError
from lglg.evaluation.faces import Faces, Size, with_detected_eyes
from lglg.evaluation.progress import Progress, quietly
from lglg.evaluation.protocol import Protocol
from lglg.evaluation.recognisers import Recogniser
from lglg.evaluation.results import Evaluation, Leak, Result
from lglg.evaluation.scoring import score_crops
from lglg.methods import DEFAULT_METHOD, Method
from lglg.spreading import Client, spread

if TYPE_CHECKING:
    from lglg.detection import Detector

Methods = Mapping[str, Recogniser] | Sequence[str | Recogniser] | str


def evaluate(
    protocols: Protocol | Sequence[Protocol],
    methods: Methods = DEFAULT_METHOD,
    *,
    detector: "Detector | None" = None,
    n_jobs: int | None = -1,
    client: Client | None = None,
    progress: Progress = quietly,
) -> Evaluation:
    """Run every method on every probe set.

    Images are read once for each crop size, and features extracted once for each descriptor.
    An unusable probe counts as a miss, and is named in `Evaluation.unusable`.

    Args:
        protocols: one, or several whose probe sets have different names.
        methods: names, `Method`s and `Transformer`s; or a mapping from labels to the latter two.
        detector: finds the face in a sample that is not a crop and has no eye positions.
        client: a `dask.distributed.Client`. Each descriptor of each protocol is then one task.
    """
    protocols = [protocols] if isinstance(protocols, Protocol) else protocols
    _refuse_repeats([name for protocol in protocols for name in protocol.probes], "probe sets")
    labelled = _labelled(methods)
    if client is not None:  # workers have their own working folders
        protocols = [p.map(lambda s: replace(s, path=s.path.absolute())) for p in protocols]
    protocols = with_detected_eyes(protocols, detector, n_jobs, client, progress)
    groups = _grouped(labelled)
    if client is None:
        jobs = [_Job(p, size, [*by.values()]) for p in protocols for size, by in groups.items()]
        parts: Iterable[Evaluation] = (job.run(detector, n_jobs, progress) for job in jobs)
    else:
        sharing = [(size, group) for size, by in groups.items() for group in by.values()]
        jobs = [_Job(p, size, [group]) for p in protocols for size, group in sharing]
        running = spread(partial(_Job.run, detector=detector), jobs, 1, client)
        parts = (part for _, part in zip(progress(jobs, "Evaluating"), running, strict=True))

    evaluation = Evaluation()
    found: dict[tuple[str, str], Result] = {}
    for part in parts:
        found |= {(result.subset, result.method): result for result in part.results}
        evaluation.unusable |= part.unusable
        evaluation.leaks = list(dict.fromkeys([*evaluation.leaks, *part.leaks]))
    subsets = (name for protocol in protocols for name in protocol.probes)
    evaluation.results = [found[name, label] for name in subsets for label in labelled]
    return evaluation


class _Job(NamedTuple):
    """Methods that share their crops, in groups that also share their features."""

    protocol: Protocol
    size: Size
    groups: list[dict[str, Recogniser]]

    def run(
        self, detector: "Detector | None", n_jobs: int | None = None, progress: Progress = quietly
    ) -> Evaluation:
        methods = (method for group in self.groups for method in group.values())
        keypoints = any(isinstance(m, Method) and m.engine.uses_keypoints for m in methods)
        faces = Faces(
            self.protocol.samples,
            self.size,
            n_jobs,
            progress,
            detector=detector,
            keypoints=keypoints,
        )
        part = Evaluation()
        part.unusable = {sample.path: message for sample, message in faces.unusable.items()}
        part.leaks = list(_leaks(self.protocol, faces))
        for group in self.groups:
            part.results += score_crops(group, self.protocol, faces, n_jobs, progress)
        return part


def _labelled(methods: Methods) -> Mapping[str, Recogniser]:
    if not methods:
        raise InputError("there is no method to evaluate")
    if isinstance(methods, Mapping):
        return methods
    listed = [methods] if isinstance(methods, str) else methods
    made: list[Recogniser] = [Method(item) if isinstance(item, str) else item for item in listed]
    _refuse_repeats([method.name for method in made], "methods")
    return {method.name: method for method in made}


def _refuse_repeats(names: list[str], what: str) -> None:
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"two {what} are called {name!r}: give each a label of its own")


def _grouped(
    methods: Mapping[str, Recogniser],
) -> dict[Size, dict[str, dict[str, Recogniser]]]:
    """The methods by crop size, then by descriptor."""
    groups: dict[Size, dict[str, dict[str, Recogniser]]] = defaultdict(lambda: defaultdict(dict))
    for label, method in methods.items():
        groups[method.size][method.descriptor_key][label] = method
    return groups


def _leaks(protocol: Protocol, faces: Faces) -> Iterator[Leak]:
    seen = faces.usable([*protocol.train, *protocol.gallery])
    twins = {faces.digests[sample]: sample.path for sample in seen}
    for probes in protocol.probes.values():
        for probe in faces.usable(probes):
            if twin := twins.get(faces.digests[probe]):
                yield Leak(probe.path, twin)

"""Running methods on protocols."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from lglg.errors import InputError
from lglg.evaluation.faces import Faces, Size
from lglg.evaluation.progress import Progress, quietly
from lglg.evaluation.protocol import Protocol
from lglg.evaluation.recognisers import Recogniser
from lglg.evaluation.results import Evaluation, Leak, Result
from lglg.evaluation.scoring import score_crops
from lglg.methods import DEFAULT_METHOD, Method

Methods = Mapping[str, Recogniser] | Sequence[str | Recogniser] | str


def evaluate(
    protocols: Protocol | Sequence[Protocol],
    methods: Methods = DEFAULT_METHOD,
    *,
    n_jobs: int | None = -1,
    progress: Progress = quietly,
) -> Evaluation:
    """Run every method on every probe set.

    Images are read once for each crop size, and features extracted once for each descriptor.
    An unusable probe counts as a miss, and is named in `Evaluation.unusable`.

    Args:
        protocols: one, or several whose probe sets have different names.
        methods: names, `Method`s and `Transformer`s; or a mapping from labels to the latter two.
    """
    protocols = [protocols] if isinstance(protocols, Protocol) else protocols
    _refuse_repeats([name for protocol in protocols for name in protocol.probes], "probe sets")
    labelled = _labelled(methods)
    evaluation = Evaluation()
    for protocol in protocols:
        found: dict[tuple[str, str], Result] = {}
        for size, descriptors in _grouped(labelled).items():
            faces = Faces(protocol.samples, size, n_jobs, progress)
            _note_faults(evaluation, protocol, faces)
            for sharing in descriptors.values():
                results = score_crops(sharing, protocol, faces, n_jobs, progress)
                found |= {(result.subset, result.method): result for result in results}
        evaluation.results += [found[name, label] for name in protocol.probes for label in labelled]
    return evaluation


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


def _note_faults(evaluation: Evaluation, protocol: Protocol, faces: Faces) -> None:
    evaluation.unusable |= {sample.path: message for sample, message in faces.unusable.items()}
    evaluation.leaks = list(dict.fromkeys([*evaluation.leaks, *_leaks(protocol, faces)]))
    evaluation.unaligned |= {
        sample.path for sample in faces.digests if not (sample.eyes or sample.is_crop)
    }


def _leaks(protocol: Protocol, faces: Faces) -> Iterator[Leak]:
    seen = faces.usable([*protocol.train, *protocol.gallery])
    twins = {faces.digests[sample]: sample.path for sample in seen}
    for probes in protocol.probes.values():
        for probe in faces.usable(probes):
            if twin := twins.get(faces.digests[probe]):
                yield Leak(probe.path, twin)

"""What the commands share: options, and printing that keeps users' text as text."""

import json
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

if TYPE_CHECKING:
    from rich.console import Console

Item = TypeVar("Item")

SOME_IMAGES_UNUSABLE = 1
FAILED = 2

CropsOption = Annotated[
    bool, typer.Option("--crops", help="The images are face crops: skip detection.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]
JobsOption = Annotated[
    int, typer.Option("--jobs", "-j", help="Threads to use; -1 is every usable core.")
]
MethodsOption = Annotated[
    list[str] | None,
    typer.Option("--method", "-m", help="A method of `lglg methods`. Repeat it to compare."),
]

_DIRECTION_OVERRIDES = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def plain(text: object) -> str:
    """The text with every character that could steer a terminal written as an escape."""
    return "".join(
        letter.encode("unicode_escape").decode()
        if unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp")
        or unicodedata.bidirectional(letter) in _DIRECTION_OVERRIDES
        else letter
        for letter in str(text)
    )


def print_json(record: object) -> None:
    print(json.dumps(record, allow_nan=False))


def warn(message: object) -> None:
    print(f"lglg: {plain(message)}", file=sys.stderr)


def progress(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """Yield the items, under a progress bar if a person is watching."""
    if not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        yield from bar.track(items, total=total, description=description)


def __getattr__(name: str) -> "Console":
    """`console`, made on first use: Rich is slow to import."""
    if name != "console":
        raise AttributeError(name)
    from rich.console import Console

    return Console()

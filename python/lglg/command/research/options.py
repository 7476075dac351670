"""The arguments that the researchers' commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer


def _in_a_folder(file: Path | None) -> Path | None:
    """Refuse a path that cannot be written before the long work, not after it."""
    if file and not file.parent.is_dir():
        raise typer.BadParameter(f"there is no folder {str(file.parent)!r}")
    return file


def _output(text: str, metavar: str) -> Any:
    return typer.Option(
        help=text, metavar=metavar, dir_okay=False, callback=_in_a_folder, rich_help_panel="Output"
    )


def _images(text: str, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, help=text, rich_help_panel="Images", **settings)


def _arrangement(text: str, metavar: str, **settings: Any) -> Any:
    return typer.Option(help=text, metavar=metavar, rich_help_panel="Arrangement", **settings)


Data = Annotated[
    Path | None,
    typer.Argument(
        help="A folder of PERSON/IMAGE to split, a CSV list, or the data set of --protocol.",
        metavar="DATA",
        exists=True,
        show_default=False,
    ),
]
ProtocolName = Annotated[
    str | None,
    _images(
        "DATA is a public data set: orl, yaleb, feret, feret-occlusion-1, feret-occlusion-2, "
        "ar-1 or ar-2.",
        metavar="NAME",
    ),
]
GalleryFolder = Annotated[Path | None, _images("Enrol DIR/PERSON/*.", metavar="DIR")]
ProbeFolder = Annotated[Path | None, _images("Probe with DIR/PERSON/*.", metavar="DIR")]
TrainFolder = Annotated[
    Path | None, _images("Fit to DIR/PERSON/* instead of the gallery.", metavar="DIR")
]
EyeFile = Annotated[
    Path | None, _images("Align by the eyes in lines of NAME X Y X Y.", metavar="FILE")
]
Subsets = Annotated[
    list[str] | None,
    _images("Only this probe set, such as dup2. May be repeated.", "--subset", metavar="NAME"),
]

Enrolled = Annotated[
    int | None, _arrangement("Images to enrol a person in a split.", "N", min=1, show_default="1")
]
TrainPeople = Annotated[float, _arrangement("Set this share of people aside to train on.", "SHARE")]
Strangers = Annotated[float, _arrangement("Leave this share of people unenrolled.", "SHARE")]
Occlude = Annotated[
    str | None,
    _arrangement(
        "Occlude every probe: block, sunglasses, mask, hat, wearable or lower-half.", "KIND"
    ),
]
OccludeTrain = Annotated[str | None, _arrangement("Occlude half of the training images.", "KIND")]
Cover = Annotated[float, _arrangement("The share of a face that a block hides.", "SHARE")]
Seed = Annotated[int, _arrangement("Decides every random choice.", "N", min=0)]
Repeats = Annotated[int, _arrangement("Run with this many seeds in a row.", "N", min=1)]

Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Change a parameter, as in block=13."),
]

Report = Annotated[Path | None, _output("Write a self-contained HTML report.", "FILE.html")]
ScoreFile = Annotated[Path | None, _output("Write every score.", "FILE.csv")]
Picture = Annotated[Path, _output("The picture to write: PNG, SVG or PDF.", "FILE")]

"""The lglg command: arguments and printing only. Heavy imports wait until a command runs."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

import lglg
from lglg.command import demo, galleries, recognition, research
from lglg.command.console import FAILED, warn
from lglg.errors import InputError
from lglg.extras import MissingExtraError

app = typer.Typer(
    name="lglg",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,  # Rich's help takes longer to draw than NumPy takes to import
    pretty_exceptions_enable=False,
)


@app.callback(invoke_without_command=True)
def options(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    cmake_dir: Annotated[
        bool, typer.Option("--cmake-dir", help="Print the folder that holds lglgConfig.cmake.")
    ] = False,
) -> None:
    """Face recognition from one photo a person.

    Exit codes: 0 done; 1 some images were unusable (verify: different people); 2 failed.
    """
    if version:
        print(f"lglg {lglg.__version__} ({lglg.simd_level()})")
    if cmake_dir:
        from lglg import _core

        print(Path(_core.__file__).parent / "lib" / "cmake" / "lglg")
    if version or cmake_dir:
        raise typer.Exit


app.command()(demo.demo)
app.command()(galleries.enroll)
app.command()(recognition.identify)
app.command()(recognition.verify)
app.command()(recognition.explain)
app.command("list")(galleries.list_people)
app.command()(galleries.remove)
app.command()(galleries.calibrate)
app.command()(galleries.check)
app.command()(galleries.methods)
research.register(app)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):  # a name that the terminal lacks is spelt out
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app()
    except (InputError, MissingExtraError) as error:
        warn(error)
    except MemoryError:
        warn("not enough memory")
    except OSError as error:
        warn(f"{os.fsdecode(error.filename)}: {error.strerror}" if error.filename else error)
    sys.exit(FAILED)

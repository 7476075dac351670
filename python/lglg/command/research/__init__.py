"""The researchers' commands. Each imports the evaluation layer only when it runs."""

import typer

from lglg.command.research.comparisons import evaluate, sweep
from lglg.command.research.studies import bank, occlusion_effect, reconstruct


def register(app: typer.Typer) -> None:
    """Add the commands to the app."""
    for command in (evaluate, sweep, occlusion_effect, reconstruct, bank):
        app.command(rich_help_panel="Research")(command)

"""Imports of the packages that only an extra installs."""

import importlib
from types import ModuleType


class MissingExtraError(ImportError):
    """A feature needs an extra that is not installed."""


def require(module: str, extra: str) -> ModuleType:
    """Import `module`, or raise an error that names the extra which brings it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f'this needs the "{extra}" extra ({error}): in the lglg folder, '
            f'run pip install ".[{extra}]"'
        ) from error

"""The hook by which long work shows how far it has come."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

Progress = Callable[[Sequence[Any], str], Iterable[Any]]
"""Takes items and a description, and yields the items."""


def quietly(items: Sequence[Any], description: str) -> Iterable[Any]:
    """The `Progress` that shows nothing."""
    return items

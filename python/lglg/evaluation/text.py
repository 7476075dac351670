"""Users' text, made safe to write to a file."""

import unicodedata

# Controls, and the lone surrogates that stand for undecodable bytes in a file's name.
_ESCAPED = frozenset({"Cc", "Cs"})


def printable(text: str) -> str:
    """The text with control characters spelt out, as in \\x1b."""
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) in _ESCAPED else c for c in text)

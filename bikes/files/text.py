"""Replacement of the characters in users' text that cannot be stored or displayed."""

import re

_REPLACEMENT = "\ufffd"


def replace_surrogates(text: str) -> str:
    """Return `text` for storage: without what UTF-8 cannot encode, as in undecodable file names.

    All else stays, so that a stored path with a no-break space still names its file.
    """
    return text if text.isascii() else re.sub("[\ud800-\udfff]", _REPLACEMENT, text)


def replace_unprintable(text: str) -> str:
    """Return `text` for display: without surrogates, or control characters of a terminal."""
    return "".join(char if char.isprintable() else _REPLACEMENT for char in text)

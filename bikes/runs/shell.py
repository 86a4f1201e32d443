"""Command lines for users to paste into a POSIX shell or, on Windows, PowerShell."""

import json
import re
import shlex
import sys
from collections.abc import Sequence


def join_command(words: Sequence[object]) -> str:
    """Join `words`, quoted so that the shell does not interpret users' names and paths."""
    if sys.platform != "win32":
        return shlex.join(map(str, words))
    command = " ".join(_quote_for_powershell(str(word)) for word in words)
    return f"& {command}" if command.startswith(("'", '"')) else command  # the call operator


def _quote_for_powershell(word: str) -> str:
    """Prefer the forms that cmd.exe also accepts. PowerShell treats curly quotes as quotes."""
    if re.fullmatch(r"(--)?[\w.:/\\][\w.:/\\=-]*", word):
        return word
    # PowerShell 5.1 drops double quotes inside an argument, and 7 passes their escapes on.
    # Only a `--set` value has any, so its strings are rewritten in TOML's single quotes.
    word = re.sub(r'"(?:[^"\\]|\\["\\])*"', _convert_toml_string, word).replace('"', '\\"')
    word = re.sub(r"\\+$", "/", word)  # a final backslash would escape the closing quote
    if re.search('[$`"“”„]', word):
        return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
    return f'"{word}"'


def _convert_toml_string(match: re.Match[str]) -> str:
    text = json.loads(match[0], strict=False)
    delimiter = "'''" if "'" in text else "'"
    return match[0] if "'''" in text else f"{delimiter}{text}{delimiter}"

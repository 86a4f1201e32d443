"""Names of keys, on any system and keyboard layout."""

import sys

from pyglet.window import key

from bikes.viewer import macos

# The keys of a US keyboard by code, from the first code of each run. Space is a key with no entry.
_X11_LAYOUT = {24: "qwertyuiop[]", 38: "asdfghjkl", 52: "zxcvbnm ."}
_MACOS_LAYOUT = {0: "asdfhgzxcv bqweryt", 30: "]ou[ip lj k    nm."}
_USER_KEY_SHIFT = 32  # bits; pyglet's symbol for an unknown key is its code, shifted by this


def resolve_symbol(symbol: int | None) -> int:
    """Return `symbol` or, for a non-ASCII key, the one at its position on a US keyboard, or 0.

    Call it while the key's event is dispatched. Windows already reports Latin letters.
    """
    if symbol is None:
        return _look_up_symbol(_MACOS_LAYOUT, macos.get_key_code())
    if sys.platform == "linux" and (code := symbol >> _USER_KEY_SHIFT):
        return _look_up_symbol(_X11_LAYOUT, code)
    return symbol


def get_key_name(symbol: int, modifiers: int = 0) -> str:
    """Return a name such as `A`, `ENTER`, `SHIFT+TAB` or `CTRL+SHIFT+Z`. Command counts as Ctrl."""
    name = "ENTER" if symbol in (key.RETURN, key.NUM_ENTER) else key.symbol_string(symbol)
    has_control = bool(modifiers & (key.MOD_CTRL | key.MOD_COMMAND))
    has_shift = bool(modifiers & key.MOD_SHIFT) and (has_control or symbol == key.TAB)
    return "CTRL+" * has_control + "SHIFT+" * has_shift + name


def _look_up_symbol(layout: dict[int, str], code: int | None) -> int:
    characters = {n: each for first, run in layout.items() for n, each in enumerate(run, first)}
    character = " " if code is None else characters.get(code, " ")
    return 0 if character == " " else ord(character)  # pyglet's symbols are lower-case ASCII

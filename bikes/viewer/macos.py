"""What pyglet's Cocoa application lacks. Call these functions only on macOS."""

import signal
from functools import cache
from importlib import import_module
from typing import Any

_TERMINATE_CANCEL = 0  # an NSApplicationTerminateReply
_KEY_EVENT_TYPES = 10, 11  # NSEventTypeKeyDown and NSEventTypeKeyUp


@cache
def start_application() -> None:
    """Create pyglet's application, without the ways in which it exits and skips Python's cleanup.

    SIGINT and SIGTERM keep their handlers. Cmd-Q and the Dock's Quit act as the close button does.
    """
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    cocoa = _import_cocoa()
    for number, handler in handlers.items():
        signal.signal(number, handler)

    def applicationShouldTerminate_(delegate: object, sender: object) -> int:  # noqa: N802
        for window in list(cocoa.app.windows):
            window.dispatch_event("on_close")
        return _TERMINATE_CANCEL

    delegate_class = cocoa._AppDelegate_Implementation._AppDelegate
    delegate_class.method(cocoa.cocoapy.NSUIntegerEncoding + b"@")(applicationShouldTerminate_)


def get_key_code() -> int | None:
    """Return the virtual key code of the event that is being dispatched, if it is a key event."""
    event = _import_cocoa().NSApplication.sharedApplication().currentEvent()
    return int(event.keyCode()) if event and event.type() in _KEY_EVENT_TYPES else None


def _import_cocoa() -> Any:
    return import_module("pyglet.app.cocoa")

"""Runs the command on pyglet's own Cocoa event loop, over a fake AppKit and a real window.

Usage: python -m tests.viewer.fake_cocoa ACTION ARGUMENT...

The fake behaves as AppKit and ctypes are documented to: `terminate:` asks the delegate and then
exits without unwinding Python, and an exception in a timer's callback is printed and dropped.
ACTION happens once the window is open and the run has a champion: a signal's name, `terminate`
as for Cmd-Q, or `error` in the training thread.
"""

import os
import signal
import sys
import time
import traceback
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import pyglet

from bikes.cli import main
from bikes.files.errors import InputError
from bikes.runs.run import Run

TERMINATED_STATUS, FROZEN_STATUS = 70, 71
delegate_methods, timer_intervals = {}, []


class Application(MagicMock):
    def terminate_(self, sender):
        ask_delegate = delegate_methods.get("applicationShouldTerminate_", lambda *_: 1)
        if ask_delegate(None, self):
            os._exit(TERMINATED_STATUS)

    def stop_(self, sender):
        self.is_running = False

    def run(self):
        print(f"timer interval: {timer_intervals[-1]}", flush=True)
        self.is_running, has_acted, deadline = True, False, time.monotonic() + 30
        while self.is_running:
            if time.monotonic() > deadline:
                os._exit(FROZEN_STATUS)
            if not has_acted and Path("run/champion.json").exists():
                has_acted = True
                perform_action(action)
            try:
                pyglet.app.platform_event_loop.nsapp_step()
            except Exception:
                traceback.print_exc()
            time.sleep(timer_intervals[-1])

    def _get_child_mock(self, **options):
        return MagicMock(**options)


def perform_action(name):
    def raise_error(*_):
        raise InputError("training failed")

    if name == "terminate":
        application.terminate_(None)
    elif name == "error":
        Run.step = raise_error
        for window in pyglet.app.windows:
            window.dispatch_event("on_key_press", pyglet.window.key.T, 0)  # train without waiting
    else:
        signal.raise_signal(getattr(signal, name))


def create_subclass(*_):
    def register_method(function):
        return delegate_methods.setdefault(function.__name__, function)

    return SimpleNamespace(method=lambda encoding: register_method)


def start_timer(interval, *_):
    timer_intervals.append(max(interval, 0.0001))
    return MagicMock()


def import_cocoa_loop():
    """Do what the first import of `pyglet.app` does on an M1."""
    if "pyglet.app.cocoa" not in sys.modules:
        from pyglet.app import cocoa

        pyglet.app.event_loop = cocoa.CocoaAlternateEventLoop()
        pyglet.app.platform_event_loop = cocoa.CocoaPlatformEventLoop()
        pyglet.app.platform_event_loop.select_devices = set()  # for an X11 display
    return sys.modules["pyglet.app.cocoa"]


if __name__ == "__main__":
    action, application, darwin = sys.argv.pop(1), Application(), MagicMock()
    darwin.ObjCSubclass, darwin.PyObjectEncoding = create_subclass, b"{PyObject=@}"
    classes = darwin.cocoapy.ObjCClass.return_value
    classes.sharedApplication.return_value = application
    classes.scheduledTimerWithTimeInterval_target_selector_userInfo_repeats_ = start_timer
    application.isRunning.return_value = False
    sys.modules["pyglet.libs.darwin"] = darwin

    pyglet.options.shadow_window = False
    import pyglet.app  # the real platform's, which the window needs

    from bikes.viewer import display, macos, native

    display.sys = native.sys = SimpleNamespace(platform="darwin")
    macos.import_module = lambda name: import_cocoa_loop()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    main()

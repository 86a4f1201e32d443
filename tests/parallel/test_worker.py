import os
import signal
import subprocess
import sys

import psutil
import pytest

from bikes.parallel.pool import WorkerPool
from tests.helpers import ROOT

# In a console of its own, it sends Ctrl-C to every process while its workers start, and after.
CONSOLE_PROGRAM = """
import ctypes, os, sys, time
from bikes.cli.signals import install_stop_handler
from bikes.parallel.pool import WorkerPool
from bikes.parallel.stop import stop_event

ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
install_stop_handler()
with WorkerPool(2, background=True) as pool:
    future = pool._submit(os.getpid)
    while not future.done():
        os.kill(0, signal_number := int(sys.argv[1]))
        time.sleep(0.02)
    os.kill(0, signal_number)
    assert stop_event.wait(10)
    assert pool._submit(os.getpid).result() == future.result()
"""


def test_background_workers_have_a_lower_priority_than_the_window():
    with WorkerPool(1, background=True) as pool:
        ((_, process_id),) = pool.run(os.getpid, [()])
        priority = psutil.Process(process_id).nice()
    if sys.platform == "win32":
        assert priority == psutil.BELOW_NORMAL_PRIORITY_CLASS
    else:
        assert priority == min(psutil.Process().nice() + 10, 20 if sys.platform == "darwin" else 19)


@pytest.mark.skipif(sys.platform != "win32", reason="needs Windows' console events")
def test_ctrl_c_in_the_console_reaches_only_the_parent():
    result = subprocess.run(
        [sys.executable, "-c", CONSOLE_PROGRAM, str(int(signal.CTRL_C_EVENT))],
        cwd=ROOT,
        creationflags=subprocess.CREATE_NO_WINDOW,
        capture_output=True,
        timeout=60,
    )
    assert (result.returncode, result.stderr) == (0, b"")

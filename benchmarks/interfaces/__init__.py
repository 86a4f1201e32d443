"""Each feature through the command, Python and the window, on inputs that differ tenfold."""

from benchmarks.interfaces.calls import measure_calls
from benchmarks.interfaces.commands import measure_commands
from benchmarks.interfaces.keys import measure_keys

__all__ = ["measure_calls", "measure_commands", "measure_keys"]

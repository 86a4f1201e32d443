"""Undo and redo over immutable values."""

from collections import deque

_MAX_STEPS = 500


class UndoHistory[T]:
    """Assignments to `value` become one step at the next `commit`, so a drag is undone whole."""

    def __init__(self, value: T) -> None:
        self.value = self._committed = value
        self._undo_stack: deque[T] = deque(maxlen=_MAX_STEPS)
        self._redo_stack: deque[T] = deque()

    @property
    def can_undo(self) -> bool:
        return bool(self._undo_stack)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo_stack)

    def commit(self) -> None:
        if self.value != self._committed:
            self._undo_stack.append(self._committed)
            self._redo_stack.clear()
            self._committed = self.value

    def undo(self) -> bool:
        """Return whether there was a step to undo."""
        return self._move_step(self._undo_stack, self._redo_stack)

    def redo(self) -> bool:
        """Return whether there was a step to redo."""
        return self._move_step(self._redo_stack, self._undo_stack)

    def _move_step(self, source: deque[T], target: deque[T]) -> bool:
        self.commit()
        if not source:
            return False
        target.append(self.value)
        self.value = self._committed = source.pop()
        return True

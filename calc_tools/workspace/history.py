"""Undo and redo. States share what did not change, so a step costs only what it altered."""

from calc_tools.workspace.state import Workspace

MOST_STEPS = 100


class History:
    def __init__(self, start: Workspace) -> None:
        self._states, self._at = [start], 0

    @property
    def current(self) -> Workspace:
        return self._states[self._at]

    @property
    def can_undo(self) -> bool:
        return self._at > 0

    @property
    def can_redo(self) -> bool:
        return self._at < len(self._states) - 1

    def push(self, state: Workspace) -> Workspace:
        if state is not self.current:
            self._states = [*self._states[max(0, self._at + 1 - MOST_STEPS) : self._at + 1], state]
            self._at = len(self._states) - 1
        return state

    def undo(self) -> Workspace:
        self._at -= self.can_undo
        return self.current

    def take_back(self) -> None:
        """Undo, with no redo."""
        self.undo()
        del self._states[self._at + 1 :]

    def redo(self) -> Workspace:
        self._at += self.can_redo
        return self.current

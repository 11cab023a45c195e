"""The open work: its history, and results that follow it. Every step and every analysis runs off the GUI thread."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from calc_tools.model.message import msg
from calc_tools.model.problem import Problem
from calc_tools.model.report import Report
from calc_tools.model.request import Request
from calc_tools.model.table import Table
from calc_tools.workspace.cards import add_card
from calc_tools.workspace.history import History
from calc_tools.workspace.results import Results, compute_results, makes_table, with_limits
from calc_tools.workspace.state import Card, Workspace
from gui.background import Runner

Step = Callable[[Workspace], Workspace]


@dataclass(frozen=True)
class _Turn:
    step: Step | None
    then: Callable[[], object] | None
    failed: Callable[[Problem], object] | None = None


def _basis(workspace: Workspace) -> tuple[object, ...]:
    """All that a card's result depends on, besides its own request."""
    makers = [card.request for card in workspace.cards if card.request and makes_table(card.request)]
    return workspace.tables, workspace.limits, workspace.conventions, makers


class Session(QObject):
    changed = Signal()  # the workspace, or the results
    problem = Signal(object)
    card_added = Signal(int, bool)  # its id, and whether to open its form

    def __init__(self, workspace: Workspace, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history = History(workspace)
        self.results = Results()
        self.tables: tuple[Table, ...] = ()  # what the grid shows
        self._computed = workspace  # what `results` are of
        self._turns: deque[_Turn] = deque()
        self._waiting: list[Callable[[], object]] = []
        self._computing = False
        self.editor, self.calculator = Runner(self), Runner(self)
        self.editor.changed.connect(self._next_turn)
        self.calculator.changed.connect(self._notice_stop)

    @property
    def workspace(self) -> Workspace:
        return self.history.current

    @property
    def is_busy(self) -> bool:
        return bool(self._turns or self.editor.jobs or self._computing)

    @property
    def is_stopped(self) -> bool:
        """The calculation was cut short, so some cards have no result."""
        return self._computed is not self.workspace and not self._computing

    def table(self, name: str | None) -> Table | None:
        return next((table for table in self.tables if name in (None, table.name)), None)

    def outcome(self, card: Card) -> Report | Problem | None:
        """None unless it is of the data as it now stands."""
        now, then = self.workspace, self._computed
        if now is not then and (_basis(now) != _basis(then) or card not in then.cards):
            return None
        return self.results.outcomes.get(card.id)

    def edit(
        self, step: Step, then: Callable[[], object] | None = None, failed: Callable[[Problem], object] | None = None
    ) -> None:
        """One step of undo. Steps run in the order given, each on the outcome of the last."""
        self._turns.append(_Turn(step, then, failed))
        self._next_turn()

    def add_card(self, request: Request, with_form: bool = False) -> None:
        self.edit(
            lambda workspace: add_card(workspace, request),
            lambda: self.card_added.emit(self.workspace.cards[-1].id, with_form),
        )

    def show_or_add(self, request: Request) -> None:
        if same := [card for card in self.workspace.cards if card.request == request]:
            self.card_added.emit(same[-1].id, False)
        else:
            self.add_card(request)

    def undo(self) -> None:
        self._move(lambda: self.history.undo())

    def take_back(self) -> None:
        self._move(lambda: self.history.take_back())

    def redo(self) -> None:
        self._move(lambda: self.history.redo())

    def begin(self, workspace: Workspace, then: Callable[[], object]) -> None:
        """Other work takes the place of this, with a history of its own."""

        def start() -> None:
            self.history = History(workspace)
            self.results, self._computed = Results(), Workspace()
            then()

        self._move(start)

    def offer(self, reports: Sequence[Report], basis: Results) -> None:
        """Reports that were just computed from `basis`, so that their cards need not run again."""
        if basis is self.results:
            self.results = basis.including(reports)

    def when_edited(self, act: Callable[[], object]) -> None:
        """Once the steps that are under way are taken."""
        self._turns.append(_Turn(None, act))
        self._next_turn()

    def when_settled(self, act: Callable[[], object]) -> None:
        """Once every step is taken and every result is up to date. Stop drops it."""
        self._waiting.append(act)
        if self.is_stopped:
            self.calculate()
        self._serve_waiting()

    def calculate(self) -> None:
        workspace, previous = self.workspace, self.results
        for job in self.calculator.jobs:
            job.cancel()
        self._computing = True
        self.calculator.start(
            lambda progress: compute_results(workspace, previous, progress=progress),
            lambda results: self._take_results(workspace, results),
            label=msg("Calculating…"),
        )
        unchanged = _basis(workspace) == _basis(self._computed)
        self.tables = self.results.tables if unchanged else self._tables_meanwhile(workspace)
        self.changed.emit()

    def stop(self) -> None:
        self._waiting.clear()
        self.calculator.cancel()

    def close(self) -> None:
        self._turns.clear()
        self._waiting.clear()
        self.editor.close()
        self.calculator.close()

    def _move(self, move: Callable[[], object]) -> None:
        def moved() -> None:
            move()
            self.calculate()

        self.when_edited(moved)

    def _next_turn(self) -> None:
        while self._turns and not self.editor.jobs:
            self._take(self._turns.popleft())
        self._serve_waiting()

    def _take(self, turn: _Turn) -> None:
        before, step = self.workspace, turn.step

        def done(after: Workspace) -> None:
            if after is not before:
                self.history.push(after)
                self.calculate()
            if turn.then:
                turn.then()

        if step is None:
            done(before)
        else:
            self.editor.start(lambda _: step(before), done, turn.failed or self.problem.emit)

    def _take_results(self, workspace: Workspace, results: Results) -> None:
        self.results, self._computed, self.tables, self._computing = results, workspace, results.tables, False
        self.changed.emit()
        self._serve_waiting()

    def _notice_stop(self) -> None:
        if self._computing and all(job.cancelled for job in self.calculator.jobs):
            self._computing = False
            self._waiting.clear()
            self.tables = tuple(with_limits(table, self.workspace.limits) for table in self.workspace.tables)
            self.changed.emit()

    def _serve_waiting(self) -> None:
        while self._waiting and not self.is_busy and not self.is_stopped:
            self._waiting.pop(0)()

    def _tables_meanwhile(self, workspace: Workspace) -> tuple[Table, ...]:
        """An edit shows in the grid at once. Calculated columns and tables keep their places until they follow."""
        read = {table.name: table for table in self._computed.tables}
        shown = {table.name: table for table in self.results.tables}
        tables = []
        for table in workspace.tables:
            old = shown.get(table.name)
            if old and table.name in read and old.row_ids is table.row_ids:
                calculated = old.columns[len(read[table.name].columns) :]
                table = replace(table, columns=(*table.columns, *calculated)) if calculated else table
            tables.append(with_limits(table, workspace.limits))
        return (*tables, *(table for name, table in shown.items() if name not in {*read, *(t.name for t in tables)}))

"""A request while it is being put together."""

from dataclasses import dataclass, field, replace
from typing import Any

from calc_tools.analyses.declaration import NUMBER, AnyAnalysis, Parameter
from calc_tools.analyses.registry import find_analysis
from calc_tools.assistant.interpreter.clauses import Clause
from calc_tools.assistant.interpreter.headers import holds
from calc_tools.assistant.interpreter.mentions import Mention
from calc_tools.assistant.interpreter.scene import Scene, is_measured
from calc_tools.model.request import Condition, Grouping, Request
from calc_tools.model.table import Column


@dataclass(eq=False)
class Draft:
    analysis: AnyAnalysis
    clause: Clause
    heads: list[Mention]  # the words that asked for it
    earlier: Request | None = None  # the request that a follow-up changes
    params: dict[str, Any] = field(default_factory=dict)
    where: list[Condition] = field(default_factory=list)
    by: list[Grouping] = field(default_factory=list)
    tested: list[Mention] = field(default_factory=list)  # columns that a threshold is about

    @property
    def scene(self) -> Scene:
        return self.clause.scene

    def parameter(self, name: str) -> Parameter | None:
        return next((each for each in self.analysis.parameters if each.name == name), None)

    @property
    def column_parameters(self) -> list[Parameter]:
        """Required ones first. In a follow-up, those that the last request lacked."""
        earlier = self.earlier.params if self.earlier else {}
        parameters = [each for each in self.analysis.parameters if each.type == "column"]
        return sorted(parameters, key=lambda each: (not each.required, each.required and each.name in earlier))

    def is_open(self, parameter: Parameter) -> bool:
        return parameter.many or parameter.name not in self.params

    def cued(self, mention: Mention, kind: str = "cue") -> list[Parameter]:
        """This analysis's parameters that a word names."""
        names = [each.parameter for each in mention.get(kind, ()) if each.analysis == self.analysis.name]
        return [parameter for name in names if (parameter := self.parameter(name))]

    def mentions(self, *kinds: str) -> list[Mention]:
        """The clause's own, then those that other clauses handed over."""
        return self.clause.having(*kinds) + [each for each in self.clause.borrowed if each.has(*kinds)]

    def use(self, *mentions: Mention) -> None:
        self.clause.used.update(mentions)

    def columns(self, mention: Mention) -> list[Column]:
        return [self.scene.table.column(mention["group"].column)] if "group" in mention else self.scene.columns(mention)

    def has_given(self, column: Column) -> bool:
        return any(column.name in (each if isinstance(each, list) else [each]) for each in self.params.values())

    @property
    def value_columns(self) -> list[Column]:
        """What the request is about: the named columns, or else the table's only measurement."""
        named = self.params.get("value") or (self.earlier and self.earlier.params.get("value")) or []
        names = named if isinstance(named, list) else [named]
        measured = [column for column in self.scene.table.columns if is_measured(column)]
        columns = [column for name in names if (column := self.scene.table.find(str(name)))]
        return columns or (measured if len(measured) == 1 else [])

    @property
    def listed_categories(self) -> list[Condition]:
        """The conditions that name several categories of one column: "lines A and B"."""
        return [each for each in self.where if each.op == "is" and len(each.values) > 1]

    @property
    def scoped_columns(self) -> list[str]:
        """The columns by which rows are chosen or grouped."""
        return [each.column for each in self.where if each.column] + [each.column for each in self.by]

    def put(self, parameter: Parameter, value: Any) -> None:
        if not parameter.many:
            self.params[parameter.name] = value
        elif value not in self.params.setdefault(parameter.name, []):
            self.params[parameter.name].append(value)

    def put_column(self, parameter: Parameter, mention: Mention) -> None:
        """Of the columns that the mention could mean, the one that suits. Asks if several do."""
        columns = self.columns(mention)
        preferences = (
            parameter.fits,
            lambda column: parameter.about.kinds == NUMBER or parameter.name == "value" or not is_measured(column),
            lambda column: "defects" not in mention or holds(column, "defects") or holds(column, "kind"),
            lambda column: parameter.about.each or not self.has_given(column),
        )
        for suits in preferences:
            columns = list(filter(suits, columns)) or columns
        self.put(parameter, self.scene.only_one(mention, columns).name)
        self.use(mention)

    def copy(self, **changes: Any) -> Draft:
        return replace(self, params=self.params | changes, where=list(self.where), by=list(self.by))

    def without(self, name: str) -> Draft:
        return replace(self.copy(), params={key: value for key, value in self.params.items() if key != name})

    def turned_into(self, analysis: str, **params: Any) -> Draft:
        """Another analysis of the same column and rows."""
        kept = {"value": self.params["value"]} if "value" in self.params else {}
        return replace(self.copy(), analysis=find_analysis(analysis), params=kept | params)

    def request(self, **changes: Any) -> Request:
        return Request(
            analysis=self.analysis.name,
            table=self.scene.table.name or None,
            params=self.params | changes,
            where=tuple(dict.fromkeys(self.where)),
            by=tuple(dict.fromkeys(self.by)),
            selection=self.scene.context.selected_rows if self.scene.is_in_view else (),
        )

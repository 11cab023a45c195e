"""The statistical choices on which plants and customers differ. The defaults are Kenzan's own."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from calc_tools.model.display import Rounding


class Record(BaseModel):
    """The base of all that is stored or sent as JSON: immutable, and strict about unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)


class SavedFormula(Record):
    """A user's own tool: `name(parameters)` stands for `expression` in any formula."""

    name: str
    parameters: tuple[str, ...] = ()
    expression: str


class Conventions(Record):
    rounding: Rounding = "half_up"
    quartiles: Literal["inclusive", "exclusive"] = "inclusive"
    within_sigma: Literal["chart", "pooled"] = "chart"
    constants: Literal["exact", "printed"] = "exact"
    rule_set: Literal["default", "limits_only", "nelson", "runs_of_seven", "western_electric"] = "default"
    rule_lengths: dict[int, int] = Field(default_factory=dict)  # rule number to its length, where the set's is changed
    index_names: Literal["standard", "shop_floor"] = "standard"  # shop_floor calls the overall-sigma index Cpk
    verdict_sigma: Literal["overall", "within"] = "overall"
    capability_grades: tuple[float, float, float] = (1.0, 1.33, 1.67)
    fewest_readings: int = Field(20, ge=2)  # under this, capability gets no verdict
    formulas: tuple[SavedFormula, ...] = ()

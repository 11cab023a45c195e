"""Kenzan without its window. The plain functions load on first use, so that the window paints before numpy loads."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from calc_tools.functions import cosine_degrees, deviation_scores, mean, standard_deviation

__version__ = "0.1.0"
__all__ = ["cosine_degrees", "deviation_scores", "mean", "standard_deviation"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from calc_tools import functions

    return getattr(functions, name)

"""Histogram classes by the QC method, in which no reading can lie on an edge."""

import math

import numpy as np

from calc_tools.model.decimals import Floats, Ints, scaled

MOST_CLASSES = 100  # more bars than this are thinner than a reader can tell apart


def measuring_unit(values: Floats) -> float | None:
    """The step that the gauge reads in (0.01, 0.005), or None for computed values."""
    found = scaled(values)
    if found is None:
        return None
    whole, places = found
    step = int(np.gcd.reduce(whole - whole[0]))
    # A few readings share a large step by chance, so only the steps that gauges have count.
    return float(math.gcd(step, 10 ** len(str(step))) if step else 1) / 10.0**places


def class_edges(values: Floats) -> Floats:
    """About √n classes, each a whole number of measuring units wide, from half a unit under the minimum."""
    lowest, spread = float(values.min()), float(values.max()) - float(values.min())
    if math.isinf(spread):
        raise OverflowError
    classes = min(MOST_CLASSES, max(1, round(math.sqrt(len(values)))))
    unit = measuring_unit(values) or (spread or abs(lowest)) / 1000
    units = round(spread / unit)
    width = max(1, math.floor(units / classes + 0.5))
    return lowest + unit * (width * np.arange(units // width + 2) - 0.5)


def class_of(values: Floats, edges: Floats) -> Ints:
    classes: Ints = np.clip((values - edges[0]) / (edges[1] - edges[0]), 0, len(edges) - 2).astype(np.int64)
    return classes

"""How often the default verdict calls a process unstable, by seeded simulation."""

import numpy as np

from calc_tools.analyses.control.capability_study import stability_of
from calc_tools.model.conventions import Conventions
from calc_tools.stats.subgroups import Subgroups


def share_called_unstable(points, runs, *, size=1, shift=0.0, spike=0.0, spread=1.0, step=0.0):
    """The shift and spread last from the midpoint on, and the spike hits one reading. All are in sigmas."""
    random, conventions, called = np.random.default_rng([points, size]), Conventions(), 0
    for _ in range(runs):
        x = random.normal(size=points * size)
        x[points // 2 * size :] *= spread
        x[points // 2 * size :] += shift
        x[random.integers(len(x))] += spike
        x = np.round(x / step + random.random()) if step else x
        called += not stability_of(Subgroups(x, np.full(points, size), np.ones(points, bool)), conventions).plot.stable
    return called / runs

"""Agreement beyond chance between judgements. A kappa is None where only one category was ever used."""

from calc_tools.model.decimals import Floats


def _kappa(observed: float, by_chance: float) -> float | None:
    return float((observed - by_chance) / (1 - by_chance)) if by_chance < 1 else None


def fleiss_kappa(votes: Floats) -> float | None:
    """`votes` counts each part's judgements in each category. Every part is judged equally often."""
    each = votes[0].sum()
    if each < 2:
        return None
    agreeing = (votes * (votes - 1)).sum() / (len(votes) * each * (each - 1))
    return _kappa(agreeing, ((votes.sum(axis=0) / votes.sum()) ** 2).sum())


def cohen_kappa(table: Floats) -> float | None:
    """Of a square table of counts, one judge down and the other across."""
    return _kappa(float(table.trace() / table.sum()), float(table.sum(axis=0) @ table.sum(axis=1) / table.sum() ** 2))

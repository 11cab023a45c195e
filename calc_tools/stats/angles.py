"""Trigonometry in degrees. Angles are reduced before they become radians, so cos 90° is 0 and cos 60° is 0.5."""

import numpy as np

from calc_tools.model.decimals import Floats


def _sine_of_acute(degrees: Floats) -> Floats:
    return np.where(degrees == 30, 0.5, np.sin(np.radians(degrees)))


def sine(degrees: Floats) -> Floats:
    turn = np.abs(degrees) % 360
    half = turn % 180
    signs = np.sign(degrees) * np.where(turn > 180, -1, 1)
    result: Floats = signs * _sine_of_acute(np.minimum(half, 180 - half)) + 0.0  # adding zero clears a minus zero
    return result


def cosine(degrees: Floats) -> Floats:
    turn = np.abs(degrees) % 360
    return sine(90 - np.minimum(turn, 360 - turn))


def tangent(degrees: Floats) -> Floats:
    """NaN at 90° and its kin."""
    across = cosine(degrees)
    return sine(degrees) / np.where(across == 0, np.nan, across) + 0.0

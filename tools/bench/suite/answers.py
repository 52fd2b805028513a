"""Sets an engine's outputs against TensorFlow's."""

import numpy as np

from suite.folder import Array, Arrays

# A share of an output's largest magnitude. It allows for any order of summation, but not for bfloat16.
TOLERANCE = 1e-3


class WrongAnswerError(Exception):
    pass


def _error(key: str, got: Array, want: Array, *, exact: bool) -> float:
    # Some converters turn a scalar into a vector of one element.
    if np.atleast_1d(got).shape != np.atleast_1d(want).shape:
        raise WrongAnswerError(f"'{key}' has the shape {list(got.shape)}, and not {list(want.shape)}")
    if want.dtype.kind != "f":
        differing = int(np.count_nonzero(got != want))
        if exact and differing:
            raise WrongAnswerError(f"'{key}' differs in {differing} of {want.size} elements")
        return differing / want.size
    if not np.isfinite(got).all():
        raise WrongAnswerError(f"'{key}' is not finite")
    difference = got.astype(np.float64) - want
    largest, scale = np.abs(difference).max(), np.abs(want).max()
    if exact and not largest <= TOLERANCE * scale:
        raise WrongAnswerError(f"'{key}' is off by {largest:.2g}, where its largest magnitude is {scale:.2g}")
    return float(np.linalg.norm(difference) / (np.linalg.norm(want) or 1))


def check(got: Arrays, want: Arrays, *, exact: bool, padding: int | None = None) -> float:
    """Returns the largest error of any output: a share of its norm, or for integers, of its elements.

    Raises WrongAnswerError unless the answer is usable, and with `exact`, right. Generated tokens that end in
    `padding` are not usable, because an engine that stops early has done less work than the others.
    """
    if missing := want.keys() - got.keys():
        raise WrongAnswerError(f"'{min(missing)}' is missing")
    if padding is not None and (got["tokens"][:, -1] == padding).any():
        raise WrongAnswerError("generation stopped early")
    return max(_error(key, np.asarray(got[key]), want[key], exact=exact) for key in want)

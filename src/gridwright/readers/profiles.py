"""Where a picture has ink along one axis. It needs no OpenCV, so the PDF reader can use it too."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def runs(flags: NDArray[Any]) -> NDArray[Any]:
    """The start and stop of each stretch of true values."""
    padded = np.concatenate([[False], flags, [False]])
    return np.flatnonzero(padded[1:] != padded[:-1]).reshape(-1, 2)

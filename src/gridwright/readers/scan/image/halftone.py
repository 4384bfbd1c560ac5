"""A black-and-white scanner turns shading into a mist of dots, which would be read as text."""

import cv2
import numpy as np

from gridwright.readers.scan.image.morphology import Array, closed, connected_components, opened

_DOTS = 3.5  # to a square letter, at the least


def without_halftone(strength: Array, size: float) -> Array:
    """Blurred, the dots become an even tone again, and the print stands out from it."""
    marks, step = connected_components(strength > 70), max(1, int(size / 3))
    dots = marks.boxes[np.maximum(marks.widths, marks.heights) < 0.45 * size] // step
    counts = np.zeros(np.floor_divide(strength.shape, step) + 1, np.float32)
    np.add.at(counts, (dots[:, 1], dots[:, 0]), (size / step) ** 2)
    is_misty = opened(closed(cv2.blur(counts, (7, 3)) > _DOTS, 25, 1), 19, 3)
    for box in (connected_components(is_misty).boxes + np.array([-3, -1, 3, 1])).clip(0) * step:
        area = strength[box[1] : box[3], box[0] : box[2]]
        blurred = cv2.GaussianBlur(area, (0, 0), 0.09 * size)
        floor = min(160.0, 2.2 * float(np.median(blurred)))
        area *= cv2.dilate(blurred, np.ones((3, 3), np.uint8)) > floor
    return strength

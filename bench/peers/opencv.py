"""The programs of ../bytes/programs.ts that OpenCV has. With --versions, this names its version."""

import sys
from typing import Any

import cv2
import numpy as np
from numpy import ndarray as Array
from protocol import Sides, serve

cv2.setNumThreads(1)
WIDTH = 1024
BORDER = cv2.BORDER_REPLICATE


def sides_of(row: str, scalars: Array, *arrays: Array) -> Sides:
    if arrays[0].size % WIDTH != 0:
        return {}
    scalar = float(scalars[0])
    a, b = [each.reshape(-1, WIDTH) if each.size % WIDTH == 0 else each for each in (arrays[0], arrays[-1])]
    out = np.empty_like(a)
    half = np.empty((len(a) // 2, WIDTH // 2), a.dtype)
    gray = np.empty((len(a) // 3, WIDTH), a.dtype)
    rgba = np.empty((2 * len(a) // 3, WIDTH, 4), a.dtype)
    square = np.ones((3, 3), np.uint8)
    forms: Sides = {
        "addSaturated": lambda: cv2.add(a, b, out),
        "threshold": lambda: cv2.threshold(a, scalar, 255, cv2.THRESH_BINARY, out)[1],
        "blend": lambda: cv2.addWeighted(a, scalar / 255, b, 1 - scalar / 255, 0, out),
        "gray": lambda: cv2.cvtColor(a.reshape(-1, WIDTH, 3), cv2.COLOR_RGB2GRAY, gray),
        "mixSamples": lambda: cv2.add(a, b, out),
        "sumOfDifferences": lambda: cv2.norm(a, b, cv2.NORM_L1),
        "toneCurve": lambda: cv2.LUT(a, b, out),
        "erode": lambda: cv2.erode(a, square, out, borderType=BORDER),
        "median": lambda: cv2.medianBlur(a, 3, out),
        "gaussian": lambda: cv2.GaussianBlur(a, (5, 5), 0, out, borderType=BORDER),
        "halve": lambda: cv2.resize(a, half.shape[::-1], half, interpolation=cv2.INTER_AREA),
        "yuv420": lambda: cv2.cvtColor(a, cv2.COLOR_YUV2RGBA_I420, rgba),
    }
    return {"OpenCV": forms[row]} if row in forms else {}


def agrees(_row: str, result: Any, expected: Array) -> bool:
    """OpenCV has weights of its own, with more digits."""
    return bool(np.abs(np.ravel(result).astype(float) - expected).max() <= 1)


if __name__ == "__main__":
    if sys.argv[1:] == ["--versions"]:
        print(f"OpenCV {cv2.__version__}")
    else:
        serve(sides_of, agrees)

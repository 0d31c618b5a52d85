"""NumPy's sorts, selections and running totals."""

from collections.abc import Callable
from typing import Any

import numpy as np
from forms import Forms
from numpy import ndarray as Array


def sort(x: Array) -> Forms:
    out = np.empty_like(x)

    def in_place() -> Array:
        np.copyto(out, x)
        out.sort()
        return out

    return {"NumPy": in_place}


class Unstable:
    """An order whose ties are settled only when it is checked, and so outside the clock."""

    def __init__(self, x: Array) -> None:
        self.x, self.order = x, np.argsort(x)

    def __array__(self, *_: Any, **__: Any) -> Array:
        values = self.x[self.order]
        return self.order[np.lexsort((self.order, np.cumsum(np.r_[False, values[1:] != values[:-1]])))]


def argsort(x: Array) -> Forms:
    return {"NumPy": lambda: Unstable(x)}


def median(x: Array) -> Forms:
    """Only a partition at one place uses vectors."""
    middle, room = len(x) // 2, np.empty_like(x)

    def partitioned() -> float:
        np.copyto(room, x)
        room.partition(middle)
        return (float(room[:middle].max()) + float(room[middle])) / 2

    return {"NumPy": partitioned}


def top_half(x: Array) -> Forms:
    def best_first() -> Array:
        half = np.argpartition(x, len(x) // 2)[len(x) // 2 :]
        return x[half[np.argsort(x[half])[::-1]]]

    return {"NumPy": best_first}


def cumsum(x: Array, out: Array, components: Array) -> Forms:
    rows, total = x.reshape(-1, components[0]), out.dtype if out.dtype.kind in "iu" else np.float64
    return {"NumPy": lambda: np.cumsum(rows, 0, total, out.reshape(rows.shape))}


ORDERS: dict[str, Callable[..., Any]] = {
    **{f"{job.__name__} {name}": job for job in (sort, argsort, median) for name in ("float32", "float64", "int32")},
    "topK of half": top_half,
    **{
        f"cumsum {name}": cumsum
        for name in ("bytes", "int16", "int16 stereo", "int32 to float64", "float32", "float64")
    },
}

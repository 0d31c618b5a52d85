"""Each whole job as the peers write it, under the rules of forms.py. They may compute in float32."""

import math
from collections.abc import Callable
from typing import Any

import numba
import numexpr as ne
import numpy as np
import polars as pl
import torch
from forms import Form, Forms, tensors
from numpy import ndarray as Array

F = np.float32


def versions() -> str:
    return f"Numba {numba.__version__}, numexpr {ne.__version__}"


def agrees(result: Any, expected: Array) -> bool:
    """Float32 rounds a long sum coarsely, and in a chaotic iteration any other rounding changes a few items."""
    got = np.asarray(result)
    got = (got.view(F) if got.dtype == np.complex64 else got).ravel().astype(float)
    are_sums = expected.size < 10
    allowed = 1 if expected.dtype.kind in "iu" else (1e-3 if are_sums else 1e-5) * np.abs(expected).max()
    return got.shape == expected.shape and bool(np.mean(np.abs(got - expected) <= allowed) >= 0.999)


def compiled(loop: Callable[..., Any], *args: Any) -> Forms:
    """With and without the licence to reorder arithmetic, since either may be the faster."""

    def form(fastmath: bool) -> Form:
        function = numba.njit(fastmath=fastmath, error_model="numpy")(loop)
        return lambda: function(*args)

    return {"Numba:strict": form(False), "Numba:fastmath": form(True)}


def expression(text: str, out: Array | None = None, **arrays: Any) -> Forms:
    return {"numexpr": lambda: ne.evaluate(text, arrays, out=out, casting="unsafe")}


def query(column: pl.Expr, **arrays: Array) -> Forms:
    frame = pl.DataFrame(arrays)
    return {"Polars": lambda: frame.select(column).to_series()}


def pixels(rgba: Array) -> Forms:
    mean, deviation = F([[0.485], [0.456], [0.406]]), F([[0.229], [0.224], [0.225]])
    out = np.empty((3, len(rgba) // 4), F)

    def loop(rgba: Array, red: Array, green: Array, blue: Array, out: Array) -> Array:
        for i in range(len(red)):
            red[i] = (F(rgba[4 * i]) / F(255) - F(0.485)) / F(0.229)
            green[i] = (F(rgba[4 * i + 1]) / F(255) - F(0.456)) / F(0.224)
            blue[i] = (F(rgba[4 * i + 2]) / F(255) - F(0.406)) / F(0.225)
        return out

    planes = rgba.reshape(-1, 4).T[:3]
    source, target, less, over = tensors(planes, out, mean, deviation)
    return {
        **compiled(loop, rgba, *out, out),
        "NumPy": lambda: np.divide(np.subtract(np.divide(planes, F(255), out), mean, out), deviation, out),
        "PyTorch": lambda: target.copy_(source).div_(255).sub_(less).div_(over),
    }


def alpha(x: Array) -> Forms:
    out, scratch = np.empty(len(x), np.uint8), np.empty_like(x)

    def loop(x: Array, out: Array) -> Array:
        for i in range(len(x)):
            out[i] = np.int32(np.rint(min(max(x[i] * F(255), F(0)), F(255))))
        return out

    source, target, work = tensors(x, out, scratch)
    return {
        **compiled(loop, x, out),
        "NumPy": lambda: np.rint(np.clip(np.multiply(x, 255, scratch), 0, 255, scratch), out, casting="unsafe"),
        "PyTorch": lambda: target.copy_(torch.mul(source, 255, out=work).clamp_(0, 255).round_()),
    }


def ndvi(nir: Array, red: Array) -> Forms:
    out = np.empty(len(nir), F)

    def loop(nir: Array, red: Array, out: Array) -> Array:
        for i in range(len(nir)):
            a, b = F(nir[i]), F(red[i])
            out[i] = F(-1) if a + b == 0 else (a - b) / (a + b)
        return out

    def plain() -> Array:
        total = np.add(nir, red, dtype=F)
        with np.errstate(invalid="ignore"):
            return np.where(total == 0, F(-1), np.subtract(nir, red, dtype=F) / total)

    a, b = pl.col("a").cast(pl.Float32), pl.col("b").cast(pl.Float32)
    return {
        **compiled(loop, nir, red, out),
        **expression("where(a + b == 0, -1, (a - b) / (a + b))", out, a=nir, b=red),
        **query(pl.when(a + b == 0).then(-1).otherwise((a - b) / (a + b)), a=nir, b=red),
        "NumPy": plain,
    }


def revenue(day: Array, count: Array, off: Array, cost: Array) -> Forms:
    def passes(day: Any, count: Any, off: Any) -> Any:
        return (day >= 8766) & (day < 9131) & (count < 24) & (off >= 0.05) & (off <= 0.07)

    def loop(day: Array, count: Array, off: Array, cost: Array) -> float:
        total = 0.0
        for i in range(len(day)):
            is_kept = (day[i] >= 8766) & (day[i] < 9131) & (count[i] < 24) & (off[i] >= 0.05) & (off[i] <= 0.07)
            total += cost[i] * off[i] if is_kept else 0.0
        return total

    def plain() -> Any:
        kept = np.flatnonzero(passes(day, count, off))
        return cost[kept] @ off[kept]

    columns: dict[str, Any] = {"day": day, "count": count, "off": off, "cost": cost}
    kept = passes(pl.col("day"), pl.col("count"), pl.col("off"))
    text = "sum(where((day >= 8766) & (day < 9131) & (count < 24) & (off >= 0.05) & (off <= 0.07), cost * off, 0))"
    return {
        **compiled(loop, day, count, off, cost),
        **expression(text, **columns),
        **query((pl.col("cost").filter(kept) * pl.col("off").filter(kept)).sum(), **columns),
        "NumPy": plain,
    }


def mixdown(stereo: Array) -> Forms:
    out, scratch = np.empty(len(stereo) // 2, np.int16), np.empty(len(stereo) // 2, F)

    def loop(stereo: Array, gain: Any, out: Array) -> Array:
        for i in range(len(out)):
            out[i] = np.int32(min(max((F(stereo[2 * i]) + F(stereo[2 * i + 1])) * gain, F(-32768)), F(32767)))
        return out

    def plain() -> Array:
        np.multiply(np.add(stereo[::2], stereo[1::2], scratch, dtype=F), F(0.7), scratch)
        return np.clip(scratch, -32768, 32767, out, casting="unsafe")

    return {**compiled(loop, stereo, F(0.7), out), "NumPy": plain}


def gelu(x: Array) -> Forms:
    out = np.empty_like(x)

    def loop(x: Array, out: Array) -> Array:
        for i in range(len(x)):
            v = x[i]
            out[i] = F(0.5) * v * (F(1) + np.tanh(F(0.7978845608) * (v + F(0.044715) * v * v * v)))
        return out

    source, target = tensors(x, out)
    return {
        **compiled(loop, x, out),
        **expression(
            "h * x * (1 + tanh(a * (x + b * x * x * x)))", out, x=x, h=F(0.5), a=F(0.7978845608), b=F(0.044715)
        ),
        "NumPy": lambda: 0.5 * x * (1 + np.tanh(0.7978845608 * (x + 0.044715 * x * x * x))),
        "PyTorch": lambda: torch.ops.aten.gelu.out(source, approximate="tanh", out=target),
    }


def formula(a: Array, b: Array, c: Array) -> Forms:
    out = np.empty_like(a)

    def loop(a: Array, b: Array, c: Array, out: Array) -> Array:
        for i in range(len(a)):
            out[i] = 2 * a[i] + 3 * b[i] * c[i]
        return out

    x, y, z, target = tensors(a, b, c, out)
    return {
        **compiled(loop, a, b, c, out),
        **expression("2 * a + 3 * b * c", out, a=a, b=b, c=c),
        "NumPy": lambda: 2 * a + 3 * b * c,
        "PyTorch": lambda: torch.mul(x, 2, out=target).addcmul_(y, z, value=3),
    }


def haversine(lat: Array, lon: Array) -> Forms:
    out, near = np.empty_like(lat), math.cos(0.9)

    def loop(lat: Array, lon: Array, out: Array) -> Array:
        for i in range(len(lat)):
            chord = math.sin((lat[i] - 0.9) / 2) ** 2 + near * math.cos(lat[i]) * math.sin((lon[i] - 0.2) / 2) ** 2
            out[i] = 12742 * math.asin(math.sqrt(chord))
        return out

    def with_library(m: Any, lat: Any, lon: Any) -> Form:
        return lambda: (
            12742 * m.asin(m.sqrt(m.sin((lat - 0.9) / 2) ** 2 + near * m.cos(lat) * m.sin((lon - 0.2) / 2) ** 2))
        )

    text = "12742 * arcsin(sqrt(sin((lat - 0.9) / 2) ** 2 + near * cos(lat) * sin((lon - 0.2) / 2) ** 2))"
    return {
        **compiled(loop, lat, lon, out),
        **expression(text, out, lat=lat, lon=lon, near=near),
        "NumPy": with_library(np, lat, lon),
        "PyTorch": with_library(torch, *tensors(lat, lon)),
    }


def product(left: Array, right: Array) -> Forms:
    a, b = left.view(np.complex64), right.view(np.complex64)
    out = np.empty_like(a)

    def loop(a: Array, b: Array, out: Array) -> Array:
        for i in range(len(a)):
            out[i] = a[i] * b[i]
        return out

    x, y, target = tensors(a, b, out)
    return {
        **compiled(loop, a, b, out),
        "NumPy": lambda: np.multiply(a, b, out),
        "PyTorch": lambda: torch.mul(x, y, out=target),
    }


def half(bits: Array) -> Forms:
    x, out = bits.view(np.float16), np.empty(len(bits), F)
    source, target = tensors(x, out)

    def plain() -> Array:
        out[:] = x
        return out

    return {"NumPy": plain, "PyTorch": lambda: target.copy_(source)}


def argmax(x: Array) -> Forms:
    return {"NumPy": x.argmax, "PyTorch": torch.from_numpy(x).argmax, "Polars": pl.Series(x).arg_max}


def mean(x: Array, mask: Array) -> Forms:
    def loop(x: Array, mask: Array) -> float:
        total, count = 0.0, 0
        for i in range(len(x)):
            total += x[i] if mask[i] else F(0)
            count += mask[i] != 0
        return total / count

    truth = mask.view(bool)
    series, bits = pl.Series(x), pl.Series(truth)
    return {
        **compiled(loop, x, mask),
        "NumPy": lambda: (x * truth).sum() / np.count_nonzero(truth),
        "Polars": lambda: series.filter(bits).mean(),
    }


JOBS: dict[str, Callable[..., Forms]] = {
    "pixels": pixels,
    "alpha": alpha,
    "ndvi": ndvi,
    "revenue": revenue,
    "mixdown": mixdown,
    "gelu": gelu,
    "formula": formula,
    "haversine": haversine,
    "complex": product,
    "half": half,
    "argmax": argmax,
    "mean": mean,
}

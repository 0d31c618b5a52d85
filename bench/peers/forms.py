"""Each headline row as the peers write it. A name is a library, then after a colon one of several forms.

Operands are converted to a library's own types beforehand, and its result is left in its own.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyopencl as cl
import torch
from numpy import ndarray as Array

Form = Callable[[], Any]
Forms = dict[str, Form]

torch.set_num_threads(1)
pa.set_cpu_count(1)
context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)


def versions() -> str:
    pocl = context.devices[0].driver_version
    return f"NumPy {np.__version__}, PyTorch {torch.__version__}, Polars {pl.__version__}, pyarrow {pa.__version__}, PoCL {pocl}"


def opencl(vector: str, body: str, items: int, like: Array, **inputs: Array) -> Form:
    """Runs `body` for each `i` below `items`. Every operand is an array of `vector`."""
    parameters = "".join(f", global const {vector}* restrict {name}" for name in inputs)
    source = f"kernel void run(global {vector}* restrict out{parameters}) {{ size_t i = get_global_id(0); {body}; }}"
    kernel = cl.Program(context, source).build("-w").run
    buffers = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array) for array in (like, *inputs.values())]
    kernel.set_args(*buffers)

    def fetch() -> Array:
        result = np.empty_like(like)
        cl.enqueue_copy(queue, result, buffers[0])
        return result

    def run() -> Form:
        cl.enqueue_nd_range_kernel(queue, kernel, (items,), None).wait()
        return fetch

    return run


def tensors(*arrays: Array) -> list[torch.Tensor]:
    return [torch.from_numpy(array) for array in arrays]


def copy_columns(out: Array, sources: list[Array]) -> Array:
    for column, source in enumerate(sources):
        out[:, column] = source
    return out


def where(mask: Array, x: Array, y: Array) -> Forms:
    truth = mask.view(bool)
    tm, tx, ty, out = tensors(truth, x, y, np.empty_like(x))
    pm, px, py = map(pl.Series, (truth, x, y))
    am, ax, ay = map(pa.array, (truth, x, y))
    picks = "convert_int16(((global const uchar16*)mask)[i]) != 0"
    return {
        "NumPy": lambda: np.where(truth, x, y),
        "PyTorch": lambda: torch.where(tm, tx, ty, out=out),
        "Polars": lambda: px.zip_with(pm, py),
        "pyarrow": lambda: pc.if_else(am, ax, ay),
        "PoCL": opencl("float16", f"out[i] = select(y[i], x[i], {picks})", x.size // 16, x, mask=mask, x=x, y=y),
    }


def mix_bits(library: Any, a: Any, b: Any, c: Any, out: Any) -> Any:
    library.bitwise_xor(a, b, out=out)
    library.bitwise_and(out, c, out=out)
    return library.bitwise_xor(out, a, out=out)


def select(a: Array, b: Array, c: Array) -> Forms:
    out, signs = np.empty_like(a), np.empty_like(a)
    ta, tb, tc, tout, tsigns = tensors(a, b, c, out, signs)
    sa, sb, sc = map(pl.Series, (a, b, c))
    return {
        "NumPy": lambda: mix_bits(np, a, b, np.right_shift(c, 31, out=signs), out),
        "PyTorch": lambda: mix_bits(torch, ta, tb, torch.bitwise_right_shift(tc, 31, out=tsigns), tout),
        "Polars": lambda: sb.zip_with(sc < 0, sa),
        "PoCL": opencl("int16", "out[i] = select(a[i], b[i], c[i])", a.size // 16, a, a=a, b=b, c=c),
    }


def bitselect(a: Array, b: Array, c: Array) -> Forms:
    out = np.empty_like(a)
    operands = tensors(a, b, c, out)
    sa, sb, sc = map(pl.Series, (a, b, c))
    return {
        "NumPy": lambda: mix_bits(np, a, b, c, out),
        "PyTorch": lambda: mix_bits(torch, *operands),
        "Polars": lambda: (sa ^ sb) & sc ^ sa,
        "PoCL": opencl("int16", "out[i] = bitselect(a[i], b[i], c[i])", a.size // 16, a, a=a, b=b, c=c),
    }


def blend(a: Array, b: Array) -> Forms:
    za, zb = a.view(np.complex128), b.view(np.complex128)
    out = np.empty_like(za)
    tm, ta, tb, tout = tensors(np.arange(za.size) % 2 == 0, za, zb, out)
    picks = "(long8)(-1, -1, 0, 0, -1, -1, 0, 0)"
    return {
        "NumPy": lambda: copy_columns(out.reshape(-1, 2), [zb[0::2], za[1::2]]),
        "PyTorch": lambda: torch.where(tm, tb, ta, out=tout),
        "PoCL": opencl("double8", f"out[i] = select(a[i], b[i], {picks})", a.size // 8, a, a=a, b=b),
    }


def shuffle2(x: Array, y: Array, indices: Array) -> Forms:
    out = np.empty_like(x).reshape(-1, 16)
    both = np.empty((len(out), 32), x.dtype)
    halves, lanes = [x.reshape(-1, 16), y.reshape(-1, 16)], indices.astype(np.int64)
    tx, ty, tboth, tout = tensors(*(array.view(np.int32) for array in (*halves, both, out)))
    picks = torch.from_numpy(lanes).expand(len(out), 16)
    constant = f"(uint16)({', '.join(map(str, indices))})"
    return {
        "NumPy:take": lambda: np.take(np.concatenate(halves, 1, out=both), lanes, 1, out=out, mode="clip"),
        "NumPy:columns": lambda: copy_columns(out, [halves[lane // 16][:, lane % 16] for lane in lanes]),
        "PyTorch": lambda: torch.gather(torch.cat((tx, ty), 1, out=tboth), 1, picks, out=tout),
        "PoCL": opencl("uint16", f"out[i] = shuffle2(x[i], y[i], {constant})", len(out), x, x=x, y=y),
    }


def rotate(x: Array) -> Forms:
    out, high = np.empty_like(x), np.empty_like(x)
    return {
        "NumPy": lambda: np.bitwise_or(np.left_shift(x, 7, out=out), np.right_shift(x, 25, out=high), out=out),
        "PoCL": opencl("uint16", "out[i] = rotate(x[i], (uint16)7)", x.size // 16, x, x=x),
    }


def compare(x: Array) -> Forms:
    out = np.empty(x.size, bool)
    tx, tout = tensors(x, out)
    series, array, half = pl.Series(x), pa.array(x), pa.scalar(0.5, pa.float32())
    body = "((global char16*)out)[i] = convert_char16(x[i] > 0.5f) & (char)1"
    return {
        "NumPy": lambda: np.greater(x, np.float32(0.5), out=out),
        "PyTorch": lambda: torch.gt(tx, 0.5, out=tout),
        "Polars": lambda: series > 0.5,
        "pyarrow": lambda: pc.greater(array, half),
        "PoCL": opencl("float16", body, x.size // 16, out, x=x),
    }


def filter_half(x: Array, bits: Array) -> Forms:
    truth = np.unpackbits(bits, bitorder="little").view(bool)
    out = np.empty(truth.sum(), x.dtype)
    tx, tm, tout = tensors(x, truth, out)
    px, pm, ax, am = pl.Series(x), pl.Series(truth), pa.array(x), pa.array(truth)
    return {
        "NumPy": lambda: np.compress(truth, x, out=out),
        "PyTorch": lambda: torch.masked_select(tx, tm, out=tout),
        "Polars": lambda: px.filter(pm),
        "pyarrow": lambda: pc.filter(ax, am),
    }


def lookup(table: Array, indices: Array) -> Forms:
    out, wide = np.empty(indices.size, table.dtype), indices.astype(np.intp)
    tt, ti, tout = tensors(table, indices.astype(np.int32), out)
    pt, pi, at, ai = pl.Series(table), pl.Series(indices.astype(np.uint32)), pa.array(table), pa.array(indices)
    body = "out[i] = table[((global const uchar*)indices)[i]]"
    return {
        "NumPy": lambda: np.take(table, wide, out=out, mode="wrap"),
        "PyTorch": lambda: torch.index_select(tt, 0, ti, out=tout),
        "Polars": lambda: pt.gather(pi),
        "pyarrow": lambda: pc.take(at, ai, boundscheck=False),
        "PoCL": opencl("float", body, indices.size, out, table=table, indices=indices),
    }


def bgra(x: Array) -> Forms:
    pixels, out = x.reshape(-1, 4), np.empty_like(x).reshape(-1, 4)
    tx, tout = tensors(pixels, out)
    order = torch.tensor([2, 1, 0, 3]).expand(len(pixels), 4)
    return {
        "NumPy": lambda: copy_columns(out, [pixels[:, lane] for lane in (2, 1, 0, 3)]),
        "PyTorch": lambda: torch.gather(tx, 1, order, out=tout),
        "PoCL": opencl("uchar16", "out[i] = x[i].s21036547a98bedcf", x.size // 16, x, x=x),
    }


def planes(x: Array) -> Forms:
    pixels, out = x.reshape(-1, 3), np.empty_like(x).reshape(3, -1)
    tx, tout = tensors(pixels, out)
    body = "; ".join(f"out[{channel * len(pixels)} + i] = x[3 * i + {channel}]" for channel in range(3))
    return {
        "NumPy": lambda: copy_columns(out.T, list(pixels.T)).T,
        "PyTorch": lambda: tout.copy_(tx.T),
        "PoCL": opencl("uchar", body, len(pixels), x, x=x),
    }


def byteswap(x: Array) -> Forms:
    out, swapped = np.empty_like(x), x.view(">u4")
    return {
        "NumPy": lambda: np.copyto(out, swapped) or out,
        "PoCL": opencl("uchar16", "out[i] = x[i].s32107654ba98fedc", x.size // 4, x, x=x),
    }


ROWS: dict[str, Callable[..., Forms]] = {
    row.__name__: row
    for row in (where, select, bitselect, blend, shuffle2, rotate, compare, lookup, bgra, planes, byteswap)
} | {"filter": filter_half}

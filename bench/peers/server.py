"""Serves the forms of all peers but OpenCV. With --versions, lists those."""

import os
import sys
from typing import Any

# One thread for every library, set before any of them loads. PoCL's basic device runs on the caller's.
os.environ.update(NUMEXPR_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
os.environ.update(OMP_NUM_THREADS="1", POLARS_MAX_THREADS="1", POCL_DEVICES="basic", PYOPENCL_NO_CACHE="1")
os.environ["OCL_ICD_VENDORS"] = f"{sys.prefix}/etc/OpenCL/vendors"
os.environ["PATH"] = f"{sys.prefix}/bin{os.pathsep}{os.environ['PATH']}"
os.environ.pop("OPENBLAS_CORETYPE", None)

import forms  # noqa: E402
import groups  # noqa: E402
import jobs  # noqa: E402
import loops  # noqa: E402
import numpy as np  # noqa: E402
import order  # noqa: E402
from protocol import Sides, serve  # noqa: E402

WHOLE_JOBS = jobs.JOBS | loops.LOOPS | groups.GROUPS | order.ORDERS


def bytes_of(result: Any) -> bytes:
    array = np.asarray(result() if callable(result) else result)
    return (np.packbits(array, bitorder="little") if array.dtype == bool else array).tobytes()


def sides_of(row: str, *inputs: np.ndarray) -> Sides:
    return (WHOLE_JOBS if row in WHOLE_JOBS else forms.ROWS)[row](*inputs)


def agrees(row: str, result: Any, expected: np.ndarray) -> bool:
    return jobs.agrees(result, expected) if row in WHOLE_JOBS else bytes_of(result) == expected.tobytes()


if __name__ == "__main__":
    if sys.argv[1:] == ["--versions"]:
        print(f"{jobs.versions()}, {forms.versions()}, {groups.versions()}")
    else:
        serve(sides_of, agrees)

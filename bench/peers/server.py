"""Times the peers' forms of one row, on request. client.ts is the other end. With --versions, lists the peers."""

import json
import os
import sys
import time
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


def receive_array(class_name: str, length: int) -> np.ndarray:
    dtype = np.dtype(class_name.removesuffix("Array").removesuffix("Clamped").lower())
    return np.frombuffer(sys.stdin.buffer.read(length * dtype.itemsize), dtype).copy()


def bytes_of(result: Any) -> bytes:
    array = np.asarray(result() if callable(result) else result)
    return (np.packbits(array, bitorder="little") if array.dtype == bool else array).tobytes()


def serve() -> None:
    request = json.loads(sys.stdin.buffer.readline())
    *inputs, expected = [receive_array(*array) for array in request["arrays"]]
    whole_jobs = jobs.JOBS | loops.LOOPS | groups.GROUPS | order.ORDERS
    is_job = request["row"] in whole_jobs
    sides = (whole_jobs if is_job else forms.ROWS)[request["row"]](*inputs)
    for name, side in sides.items():
        if not (jobs.agrees(side(), expected) if is_job else bytes_of(side()) == expected.tobytes()):
            sys.exit(f"{request['row']}: {name} and the loop disagree")
    print(json.dumps(list(sides)), flush=True)

    for line in sys.stdin.buffer:
        request = json.loads(line)
        side = sides[request["form"]]
        start = time.perf_counter_ns()
        for _ in range(request["repeats"]):
            side()
        print(time.perf_counter_ns() - start, flush=True)


if __name__ == "__main__":
    if sys.argv[1:] == ["--versions"]:
        print(f"{jobs.versions()}, {forms.versions()}, {groups.versions()}")
    else:
        serve()

"""Times the peers' forms of one row, on request. client.ts is the other end."""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

Sides = dict[str, Callable[[], Any]]


def receive_array(class_name: str, length: int) -> np.ndarray:
    dtype = np.dtype(class_name.removeprefix("Big").removesuffix("Array").removesuffix("Clamped").lower())
    return np.frombuffer(sys.stdin.buffer.read(length * dtype.itemsize), dtype).copy()


def serve(sides_of: Callable[..., Sides], agrees: Callable[[str, Any, np.ndarray], bool]) -> None:
    """`sides_of` takes the row and its inputs, and `agrees` the row, a side's result and the expected one."""
    request = json.loads(sys.stdin.buffer.readline())
    row = request["row"]
    *inputs, expected = [receive_array(*array) for array in request["arrays"]]
    sides = sides_of(row, *inputs)
    for name, side in sides.items():
        if not agrees(row, side(), expected):
            sys.exit(f"{row}: {name} and the loop disagree")
    print(json.dumps(list(sides)), flush=True)

    for line in sys.stdin.buffer:
        request = json.loads(line)
        side = sides[request["form"]]
        start = time.perf_counter_ns()
        for _ in range(request["repeats"]):
            side()
        print(time.perf_counter_ns() - start, flush=True)

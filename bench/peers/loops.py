"""The programs of ../loops/programs.ts for Numba. Each takes the shape, the arguments, and then its result."""

import math
from collections.abc import Callable

import numpy as np
from forms import Forms
from jobs import compiled
from numpy import ndarray as Array

LOOPS: dict[str, Callable[..., Forms]] = {}


def program(name: str, dtype: type, results: int = 1) -> Callable[[Callable[..., Array]], None]:
    """A shape and the scalars come as doubles. Those that are whole become integers."""

    def add(loop: Callable[..., Array]) -> None:
        def forms(shape: Array, *arrays: Array) -> Forms:
            sizes = [int(size) for size in shape]
            args = [each if len(each) > 1 else int(each[0]) if each[0] % 1 == 0 else each[0] for each in arrays]
            return compiled(loop, *sizes, *args, np.empty(results * math.prod(sizes), dtype))

        LOOPS[name] = forms

    return add


@program("blur, RGBA, clamped", np.uint8, 4)
def blur(rows: int, columns: int, rgba: Array, width: int, height: int, out: Array) -> Array:
    for y in range(rows):
        for x in range(columns):
            r = g = b = 0
            for dy in range(-1, 2):
                for dx in range(-1, 2):
                    at = 4 * (min(max(y + dy, 0), height - 1) * width + min(max(x + dx, 0), width - 1))
                    r, g, b = r + rgba[at], g + rgba[at + 1], b + rgba[at + 2]
            to = 4 * (y * width + x)
            out[to], out[to + 1], out[to + 2], out[to + 3] = (r + 4) // 9, (g + 4) // 9, (b + 4) // 9, 255
    return out


@program("sharpen, RGBA, skipped", np.uint8, 4)
def sharpen(rows: int, columns: int, rgba: Array, width: int, height: int, out: Array) -> Array:
    out[:] = rgba
    for y in range(1, rows - 1):
        up, row, down, to = (
            rgba[4 * (y - 1) * width :],
            rgba[4 * y * width :],
            rgba[4 * (y + 1) * width :],
            out[4 * y * width :],
        )
        for at in range(4 * (columns - 2)):
            value = 5 * np.int32(row[at + 4]) - row[at] - row[at + 8] - up[at + 4] - down[at + 4]
            to[at + 4] = min(max(value, 0), 255)
    out[3::4] = 255
    return out


@program("Sobel, bytes, skipped", np.uint8)
def sobel(rows: int, columns: int, gray: Array, width: int, height: int, out: Array) -> Array:
    out[:] = 0
    for y in range(1, rows - 1):
        up, row, down, to = gray[(y - 1) * width :], gray[y * width :], gray[(y + 1) * width :], out[y * width :]
        for x in range(columns - 2):
            gx = np.int32(up[x + 2]) + 2 * row[x + 2] + down[x + 2] - up[x] - 2 * row[x] - down[x]
            gy = np.int32(down[x]) + 2 * down[x + 1] + down[x + 2] - up[x] - 2 * up[x + 1] - up[x + 2]
            to[x + 1] = np.int32(min(np.sqrt(np.float32(gx * gx + gy * gy)) + np.float32(0.5), np.float32(255)))
    return out


@program("Life, bytes, wrapped", np.uint8)
def life(rows: int, columns: int, cells: Array, width: int, height: int, out: Array) -> Array:
    for y in range(rows):
        for x in range(columns):
            around = 0
            for dy in range(-1, 2):
                for dx in range(-1, 2):
                    if dx != 0 or dy != 0:
                        around += cells[(y + dy + height) % height * width + (x + dx + width) % width]
            out[y * width + x] = around == 3 or (around == 2 and cells[y * width + x] == 1)
    return out


@program("heat, floats, clamped", np.float32)
def heat(rows: int, columns: int, t: Array, width: int, height: int, out: Array) -> Array:
    for y in range(rows):
        up, row, down = t[max(y - 1, 0) * width :], t[y * width :], t[min(y + 1, height - 1) * width :]
        for x in range(columns):
            around = row[max(x - 1, 0)] + row[min(x + 1, width - 1)] + up[x] + down[x]
            out[y * width + x] = row[x] + 0.2 * (around - 4 * row[x])
    return out


@program("box of any radius", np.uint8)
def box(rows: int, columns: int, gray: Array, width: int, height: int, radius: int, out: Array) -> Array:
    for y in range(rows):
        for x in range(columns):
            total = count = 0
            for row in range(y - radius, y + radius + 1):
                for at in range(x - radius, x + radius + 1):
                    if 0 <= row < height and 0 <= at < width:
                        total, count = total + gray[row * width + at], count + 1
            out[y * width + x] = np.int32(total / count)
    return out


@program("FIR of 63 taps", np.float32)
def fir(count: int, x: Array, taps: Array, out: Array) -> Array:
    for i in range(count):
        window, total = x[i:], np.float32(0)
        for k in range(len(taps)):
            total += taps[k] * window[k]
        out[i] = total
    return out


@program("resample audio", np.float32)
def resample(count: int, x: Array, step: float, out: Array) -> Array:
    for i in range(count):
        at = i * step
        before = int(at)
        out[i] = x[before] + (x[before + 1] - x[before]) * (at - before)
    return out


@program("bilinear resize", np.uint8)
def resize(rows: int, columns: int, gray: Array, width: int, height: int, scale: float, out: Array) -> Array:
    for y in range(rows):
        for x in range(columns):
            u, v = x * scale, y * scale
            left, top = int(u), int(v)
            right, bottom = min(left + 1, width - 1), min(top + 1, height - 1)
            upper = gray[top * width + left] * (1 - (u - left)) + gray[top * width + right] * (u - left)
            lower = gray[bottom * width + left] * (1 - (u - left)) + gray[bottom * width + right] * (u - left)
            out[y * columns + x] = np.int32(upper * (1 - (v - top)) + lower * (v - top) + 0.5)
    return out


@program("tone curve", np.float32)
def tone(count: int, x: Array, curve: Array, out: Array) -> Array:
    for i in range(count):
        at = min(max(x[i], 0.0), 1.0) * (len(curve) - 2)
        k = int(at)
        out[i] = curve[k] + (curve[k + 1] - curve[k]) * (at - k)
    return out


@program("binary search", np.int32)
def search(count: int, x: Array, edges: Array, out: Array) -> Array:
    for i in range(count):
        low, high = 0, len(edges)
        while low < high:
            middle = (low + high) >> 1
            if edges[middle] <= x[i]:
                low = middle + 1
            else:
                high = middle
        out[i] = low
    return out


@program("Mandelbrot", np.uint8)
def mandelbrot(rows: int, columns: int, step: float, limit: int, out: Array) -> Array:
    for y in range(rows):
        for x in range(columns):
            cr, ci, zr, zi, turns = x * step - 2.2, y * step - 1, 0.0, 0.0, 0
            while turns < limit and zr * zr + zi * zi <= 4:
                zr, zi, turns = zr * zr - zi * zi + cr, 2 * zr * zi + ci, turns + 1
            out[y * columns + x] = turns
    return out


@program("all pairs, 64 bodies", np.float64, 2)
def pairs(count: int, px: Array, py: Array, bodies: Array, out: Array) -> Array:
    for i in range(count):
        ax = ay = 0.0
        for j in range(len(bodies) // 3):
            dx, dy = bodies[3 * j] - px[i], bodies[3 * j + 1] - py[i]
            square = dx * dx + dy * dy + 0.01
            pull = bodies[3 * j + 2] / (square * math.sqrt(square))
            ax, ay = ax + dx * pull, ay + dy * pull
        out[2 * i], out[2 * i + 1] = ax, ay
    return out


@program("nearest of 16 centres", np.uint8)
def nearest(count: int, points: Array, centres: Array, out: Array) -> Array:
    for i in range(count):
        best, least = 0, math.inf
        for c in range(len(centres) // 3):
            distance = 0.0
            for axis in range(3):
                distance += (np.float64(points[3 * i + axis]) - centres[3 * c + axis]) ** 2
            if distance < least:
                best, least = c, distance
        out[i] = best
    return out


@program("Kepler's equation", np.float64)
def kepler(count: int, anomalies: Array, e: float, out: Array) -> Array:
    for i in range(count):
        angle = anomalies[i]
        for _ in range(50):
            step = (angle - e * math.sin(angle) - anomalies[i]) / (1 - e * math.cos(angle))
            angle -= step
            if abs(step) < 1e-12:
                break
        out[i] = angle
    return out

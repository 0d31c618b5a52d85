// What storing a value in each type means, by exact arithmetic and by JavaScript's own arrays.

import { bitsOf } from './arrays.mjs';

export const CLASSES = {
  int8: Int8Array,
  uint8: Uint8Array,
  uint8clamped: Uint8ClampedArray,
  int16: Int16Array,
  uint16: Uint16Array,
  int24: Uint8Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
  float16: Uint16Array,
  bfloat16: Uint16Array,
  float32: Float32Array,
  float64: Float64Array,
};
export const FORMS = ['int24', 'float16', 'bfloat16'];

/** Bits of fraction, and of exponent. */
const FORMATS = { float16: [10, 5], bfloat16: [7, 8], float32: [23, 8] };

function decodeFloat(bits, [fractionBits, exponentBits]) {
  const [fraction, exponent] = [bits % 2 ** fractionBits, (bits >>> fractionBits) % 2 ** exponentBits];
  const scale = 2 ** (Math.max(exponent, 1) - (2 ** (exponentBits - 1) - 1) - fractionBits);
  const size =
    exponent === 2 ** exponentBits - 1
      ? fraction
        ? NaN
        : Infinity
      : (fraction + (exponent ? 2 ** fractionBits : 0)) * scale;
  return bits >>> (fractionBits + exponentBits) ? -size : size;
}

/** By bisection, since the bits of floats are in their order. `value` may be a bigint. */
function encodeFloat(value, format) {
  const infinity = (2 ** format[1] - 1) * 2 ** format[0];
  if (Number.isNaN(value)) return infinity + 1;
  const isNegative = value < 0 || Object.is(value, -0);
  const size = isNegative ? -value : value;
  let [low, high] = [0, infinity];
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (decodeFloat(middle, format) <= size) low = middle;
    else high = middle;
  }
  const above = high === infinity ? 2 ** (2 ** (format[1] - 1)) : decodeFloat(high, format);
  const tie = (decodeFloat(low, format) + above) / 2;
  return (size < tie ? low : size > tie ? high : low + (low % 2)) + (isNegative ? 2 ** (format[0] + format[1]) : 0);
}

const nearest = (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));

function integerOf(value, type, { rounding, saturate }) {
  const bits = Number(type.match(/\d+/)[0]);
  const isClamped = type === 'uint8clamped';
  const [min, max] =
    type[0] === 'u' ? [0n, 2n ** BigInt(bits) - 1n] : [-(2n ** BigInt(bits - 1)), 2n ** BigInt(bits - 1) - 1n];
  const round = { trunc: Math.trunc, floor: Math.floor, ceil: Math.ceil, nearest }[
    rounding ?? (isClamped ? 'nearest' : 'trunc')
  ];
  const whole = typeof value === 'bigint' ? value : round(value);
  if ((saturate || isClamped) && (whole < min || whole > max)) return whole < min ? min : max;
  return typeof whole === 'bigint' || Number.isFinite(whole) ? BigInt.asUintN(bits, BigInt(whole)) : 0n;
}

export function stored(values, type, options = {}) {
  const Class = CLASSES[type];
  const numbers = values.map((value) => (typeof value === 'boolean' ? Number(value) : value));
  if (type === 'float64') return Class.from(numbers, Number);
  if (type === 'float32')
    return Class.from(numbers, (value) =>
      typeof value === 'bigint' ? decodeFloat(encodeFloat(value, FORMATS.float32), FORMATS.float32) : value,
    );
  if (type in FORMATS) return Class.from(numbers, (value) => encodeFloat(value, FORMATS[type]));
  const integers = numbers.map((value) => integerOf(value, type, options));
  if (type === 'int24')
    return Class.from(
      integers.flatMap((value) => [value, value >> 8n, value >> 16n]),
      Number,
    );
  return Class.from(integers, Class.BYTES_PER_ELEMENT === 8 ? BigInt : Number);
}

export function valuesIn(array, form) {
  if (form === 'int24')
    return Array.from({ length: array.length / 3 }, (_, i) =>
      Buffer.from(array.subarray(3 * i, 3 * i + 3)).readIntLE(0, 3),
    );
  return FORMS.includes(form) && array instanceof Uint16Array
    ? Array.from(array, (bits) => decodeFloat(bits, FORMATS[form]))
    : [...array];
}

/** A copy of an array of `type` in which all NaNs have the same bits. */
export function withOneNaN(array, type) {
  if (!type.includes('float')) return array;
  const copy = array.slice();
  const bits = bitsOf(copy);
  for (const [i, value] of valuesIn(array, type).entries())
    if (Number.isNaN(value)) bits[i] = typeof bits[i] === 'bigint' ? -1n : -1;
  return copy;
}

const CORNERS = [
  0,
  0.5,
  1,
  1.5,
  2.5,
  0.49999999999999994,
  127.5,
  255.5,
  65504,
  65520,
  1e-8,
  1e-40,
  5e-324,
  1e300,
  Infinity,
  NaN,
];

/** Any bits, or values at which roundings and ranges turn, and small ones that collide. */
export function cornerArray(random, Class, length) {
  const array = random.array(Class, length);
  const isBig = typeof array[0] === 'bigint';
  for (let i = 0; i < length; i++) {
    if (random.oneIn(3)) continue;
    const power = 2 ** random.pick([7, 8, 15, 16, 23, 24, 31, 32, 52, 53, 63, 64]) + random.between(-4, 4) / 2;
    const value =
      random.pick([random.pick(CORNERS), power, random.below(4), random.below(2000) / 8, random.word() / 1e7]) *
      random.pick([1, 1, -1]);
    array[i] = isBig
      ? Number.isFinite(value)
        ? BigInt(Math.trunc(value)) + BigInt(random.between(-1, 1))
        : 0n
      : value;
  }
  return array;
}

export function randomStoreOptions(random, type) {
  if (type.includes('float') || random.oneIn(3)) return {};
  return { rounding: random.pick([undefined, 'trunc', 'nearest', 'floor', 'ceil']), saturate: random.oneIn(2) };
}

// Random programs on bytes and other integers, made of the idioms that have short lanes and of near misses. V8 is the oracle.

import { CLASSES } from './storing.mjs';

const COUNT_ONES = [
  '((v) => (v = v - ((v >>> 1) & 0x55555555), v = (v & 0x33333333) + ((v >>> 2) & 0x33333333), (((v + (v >>> 4)) & 0x0f0f0f0f) * 0x01010101) >>> 24))',
  '((v) => (v -= (v >> 1) & 0x55555555, v = ((v >> 2) & 0x33333333) + (v & 0x33333333), Math.imul((v + (v >> 4)) & 0x0f0f0f0f, 0x01010101) >> 24))',
  '((v) => (v = (v & 0x55555555) + ((v >> 1) & 0x55555555), v = (v & 0x33333333) + ((v >> 2) & 0x33333333), v = (v & 0x0f0f0f0f) + ((v >> 4) & 0x0f0f0f0f), v += v >> 8, v += v >> 16, v & 63))',
];

/** `A` and `B` stand for any values, `K` and `L` for constants, `N` for a count of bits, `D` for a divisor, and `S` for a scalar. */
export const IDIOMS = [
  ...['+', '-', '*', '&', '|', '^'].flatMap((operator) => ['B', 'K', 'S'].map((other) => `A ${operator} ${other}`)),
  ...['<<', '>>', '>>>'].flatMap((shift) => [
    `A ${shift} N`,
    `A ${shift} S`,
    `(A * B) ${shift} N`,
    `(A * S) ${shift} N`,
  ]),
  ...['>>', '>>>'].flatMap((shift) => [
    `(A + B + 1) ${shift} 1`,
    `(A + B) ${shift} 1`,
    `(A * K) ${shift} N`,
    `(((A << 8) | B) ${shift} N) & 63`,
  ]),
  ...['<', '<=', '>', '>=', '===', '!=='].flatMap((relation) => [
    `A ${relation} B ? A : B`,
    `A ${relation} B ? B : A`,
    `A ${relation} B ? A - B : B - A`,
    `A ${relation} B ? B - A : A - B`,
    `A ${relation} B ? A - B : 0`,
    `A ${relation} B ? 0 : A - B`,
    `A ${relation} B ? B - A : 0`,
    `A ${relation} B ? 0 : B - A`,
    `A ${relation} K ? K : A`,
    `A ${relation} K ? A : K`,
    `A ${relation} K ? L : B`,
    `A ${relation} S ? 255 : 0`,
    `A ${relation} 0 ? -A : A`,
    `A ${relation} 0 ? A : -A`,
    `Number(A ${relation} B)`,
  ]),
  'A >= K && A <= L ? A - 32 : A',
  'A < L && A > K ? B : A',
  'A < K || B > L ? A : B',
  'A ? B : K',
  ...[
    '-A',
    '~A',
    'A * 4',
    'Math.abs(A)',
    'Math.abs(A - B)',
    'Math.imul(A, B)',
    '(A - B) * (A - B)',
    'A * B + B * K + A',
  ],
  ...['min', 'max'].flatMap((extreme) => ['B', 'K', 'S'].map((other) => `Math.${extreme}(${other}, A)`)),
  ...['A + B', 'A - B', 'A + S', 'A - S', 'A + K', 'A * B', '(A * K) >> N', 'A / D', 'A * 0.75 + B'].flatMap(
    (value) => [
      `Math.min(${value}, 255)`,
      `Math.max(${value}, 0)`,
      `Math.max(K, Math.min(${value}, L))`,
      `Math.min(127, Math.max(-128, ${value}))`,
      `((v) => (v < 0 ? 0 : v > 65535 ? 65535 : v))(${value})`,
      `((v) => (v > 32767 ? 32767 : v < -32768 ? -32768 : v))(${value})`,
    ],
  ),
  ...['floor', 'ceil', 'trunc', 'round'].flatMap((rounding) =>
    [
      'A / D',
      'A / S',
      'A / B',
      'Math.sqrt(A * A + B * B)',
      '(A + B) / 2',
      '(A * B) / 255',
      'A / D + 0.5',
      'Math.min(A / D, K)',
      'Math.max(A / D, K)',
    ].map((fraction) => `Math.${rounding}(${fraction})`),
  ),
  ...[
    'A / D',
    'A / S',
    'A % D',
    'A % S',
    '(A / D) | 0',
    'K - A / D',
    'A / D + B / 3',
    'A * 0.75 + B * 0.25',
    '(A / 3) * B',
  ],
  'A < K ? (A * B) / D : 255 - (A + B) / 7',
  '(A * S + B * (255 - S)) / 255',
  '(A * B + K * (255 - B) + 127) / 255',
  '((256 - S) * A + S * B) >> 8',
  ...['255 * Math.sqrt(A / 255)', '(A / 255 - 0.4) / 0.3'],
  ...['T[A]', 'T[A & 15]', 'T[A & 63] + T[B >> 4]', 'T[A] ?? K', 'T[A & 511]', 'T[T[A & 31]]', 'T[A % 10] ^ B'],
  ...COUNT_ONES.map((count) => `${count}(A ^ B)`),
];

export const INTEGER_TYPES = ['uint8', 'int8', 'uint16', 'int16', 'int32', 'uint32'];
const EDGES = [0, 1, 2, 3, 15, 16, 97, 122, 127, 128, 129, 254, 255, 256, 257, 32767, 32768, 65535, 65536];
const DIVISORS = [2, 3, 5, 6, 7, 9, 10, 16, 100, 255, 256, 641, 3600, 65535, 86400, 1e9 + 7];

const randomConstant = (random) =>
  (random.oneIn(4) ? random.below(300) : random.pick(EDGES)) * random.pick([1, 1, 1, -1]);

export function randomScalar(random) {
  if (random.oneIn(12)) return random.pick([0.5, -0, NaN, 2 ** 31, 2 ** 32 - 1, -(2 ** 31), 127.5]);
  return random.oneIn(3)
    ? random.pick([...DIVISORS, 2 ** 22 + 1, 2 ** 31 - 1])
    : random.oneIn(2)
      ? random.below(256)
      : randomConstant(random);
}

/** The idiom with `a` and `b`, and random constants. */
export function filledIdiom(random, idiom, a, b) {
  const [K, L] = [randomConstant(random), randomConstant(random)].sort((x, y) => x - y);
  const N = random.pick([1, 2, 4, 6, 7, 8, 9, 12, 15, 16, 18, 24]);
  const parts = { A: a, B: b, K: `(${K})`, L: `(${L})`, N, D: random.pick(DIVISORS), S: 's', T: 'table' };
  return `(${idiom.replace(/\b[ABKLNDST]\b/g, (letter) => parts[letter])})`;
}

function randomValue(random, leaves, depth) {
  if (depth === 0) return random.pick(leaves);
  const next = () => randomValue(random, leaves, random.oneIn(2) ? 0 : depth - 1);
  return filledIdiom(random, random.pick(IDIOMS), next(), next());
}

const randomClass = (random) =>
  CLASSES[random.pick(random.oneIn(2) ? ['uint8', 'uint8', 'int8', 'int16'] : INTEGER_TYPES)];

export function randomTable(random, Class) {
  const length = random.pick([0, 3, 10, 16, 17, 32, 64, 65, 100, 128, 255, 256, 300, 512, 700]);
  return Class.name.startsWith('Float')
    ? Class.from(random.array(Int16Array, length), (v) => v / 4)
    : random.array(Class, length);
}

/** Each shape gives the formula's text, its options, and the arguments of a call on about so many items. */
const SHAPES = {
  flat(random, result, [A, B]) {
    const sizes = random.list(2, () => random.pick([1, 1, 1, 2, 3, 4, 4, 6, 8]));
    const names = sizes.map((size, i) => random.list(size, (c) => 'ab'[i] + c));
    const patterns = names.map((own) => (own.length > 1 ? `[${own}]` : own[0]));
    return {
      text: `(${patterns}, s) => ${result(names.flat())}`,
      options: { components: [...sizes.map((size) => (size > 1 ? size : undefined)), undefined] },
      callFor(items) {
        const arrays = [A, B].map((Class, i) => random.array(Class, items * sizes[i]));
        const itemOf = (array, i, at) =>
          sizes[i] > 1 ? array.subarray(at * sizes[i], (at + 1) * sizes[i]) : array[at];
        return { items, args: arrays, argsOf: (at) => arrays.map((array, i) => itemOf(array, i, at)) };
      },
    };
  },

  counted(random, result, [A, B]) {
    const [step, period] = [random.pick([1, 2, 3, 4]), random.pick([3, 5, 7, 24, 127])];
    const leaves = [
      'a[i]',
      `b[${step} * i + ${random.below(step)}]`,
      `b[${step} * i]`,
      '(i & 3)',
      '(i & 511)',
      `(i % ${period})`,
    ];
    return {
      text: `(i, a, b, s) => ${result([...leaves, 'a[i]', `table[i % ${period}]`, 'table[i & 7]'])}`,
      callFor(items) {
        const arrays = [random.array(A, items), random.array(B, step * items)];
        return { items, args: [items, ...arrays], argsOf: (at) => [at, ...arrays] };
      },
    };
  },

  image(random, result, [A, B]) {
    const step = randomValue(random, ['m', 'a[y * w + x + j]', 'b[j]'], 1);
    const carries = random.pick([
      `m = ${step} & 255`,
      'm = Math.min(m, a[y * w + x + j])',
      `m = (m + ${step}) & 65535`,
    ]);
    const loop = random.oneIn(2) ? `for (let j = 0; j < turns; j++) ${carries};` : '';
    const halves = ['a[(y >> 1) * w + (x >> 1)]', 'a[y * w + (x >> 2) + 1]'];
    return {
      text: `([y, x], a, b, w, turns, s) => { let m = 255; ${loop} return ${result(['m', 'a[y * w + x]', 'a[y * w + x + 2]', 'b[y]', 'b[x]', ...halves])}; }`,
      callFor(items) {
        const [rows, turns] = [random.between(1, 4), random.between(1, 4)];
        const width = Math.ceil(items / rows);
        const rest = [random.array(A, rows * (width + 5)), random.array(B, width + 5), width + 5, turns];
        return {
          items: rows * width,
          row: width,
          args: [[rows, width], ...rest],
          argsOf: (at) => [[Math.floor(at / width), at % width], ...rest],
        };
      },
    };
  },

  rows(random, result, [A, B]) {
    const term = () => randomValue(random, ['a[i * n + j]', 'b[j]'], random.below(2));
    const steps = [
      () => `sum += ${term()};`,
      () => 'sum += a[i * n + j] * b[j];',
      () => `if (${term()} > 9) sum++; else sum -= ${term()};`,
      () => `sum = (sum + ${term()}) | 0;`,
      () => `other += ${term()}; sum += a[p++];`,
      () => `sum += ${term()} + (sum & 1);`,
    ];
    const test = random.pick(['j < n', 'j < n', 'j <= n - 1', 'j < n - 0.5', 'j <= n - 1.5', 'n > j']);
    const loop = `for (let j = ${random.pick([0, 0, 1])}, p = i * n; ${test}; j += ${random.pick([1, 1, 1, 2, 3])}) { ${random.pick(steps)()} }`;
    return {
      text: `(i, a, b, n, s) => { let sum = ${random.pick([0, 0, 7, 0.1])}, other = 0; ${loop} return ${result(['sum', 'sum', 'other', 'b[0]'])}; }`,
      callFor(items) {
        const [count, length] = [1 + (items % 40), random.pick([0, 5, 16, 17, 31, 64, 100, 384])];
        const rest = [
          random.array(A, count * length - Number(length > 0 && random.oneIn(6))),
          random.array(B, length),
          length,
        ];
        return { items: count, args: [count, ...rest], argsOf: (at) => [at, ...rest] };
      },
    };
  },
};

/**
 * `gives` is 'numbers', 'boolean' or 'sum'. The formula reads `table` from outside. `callFor(items)` gives the arguments but for
 * the last, which is a scalar, and with `argsOf` those of one item.
 */
export function randomIntegerProgram(random) {
  const gives = random.pick(['numbers', 'numbers', 'numbers', 'numbers', 'sum', 'sum', 'boolean']);
  const count = gives === 'boolean' ? 1 : random.pick(gives === 'sum' ? [1, 1, 1, 2] : [1, 1, 1, 1, 2, 3, 4, 6]);
  const result = (leaves) => {
    const one = () => randomValue(random, leaves, random.pick([0, 1, 1, 1, 2, 2, 3]));
    const values = random.list(count, () => (gives === 'boolean' ? `${one()} < ${one()}` : one()));
    return count > 1 ? `[${values}]` : values[0];
  };
  const shape = random.pick(['flat', 'flat', 'flat', 'counted', 'image', 'rows']);
  const first = randomClass(random);
  const classes = [first, random.oneIn(4) ? randomClass(random) : first];
  const TableClass = random.oneIn(4) ? random.pick([Float32Array, Float64Array]) : randomClass(random);
  return { gives, count, isIndexed: shape !== 'flat', TableClass, ...SHAPES[shape](random, result, classes) };
}

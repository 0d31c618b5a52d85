// Random formulas for `indexed` whose loops go along and across the rows of tables, as products, convolutions and transpositions do.
// Others have costly branches, or loops that items leave at very different times. V8 runs the same text as the oracle.

import { CLASSES } from './storing.mjs';

const TYPES = ['uint8', 'int8', 'int16', 'uint16', 'int32', 'float32', 'float32', 'float64', 'float64'];
const SHAPES = [
  [5],
  [37],
  [300],
  [2, 20],
  [9, 16],
  [8, 33],
  [19, 70],
  [140, 17],
  [9, 3, 24],
  [2, 11, 40],
  [10, 1, 130],
];
/** By the name of each index and counter, what may multiply it. `n` and `p` are arguments. */
const STRIDES = {
  z: ['0', '0', '1', 'p * 3', '7'],
  y: ['0', '0', '1', '-1', '4', 'n', 'p', '-p', '200'],
  x: ['0', '1', '1', '1', '2', '3', 'n', 'n', 'p', '-p', '16', '100'],
  k: ['0', '1', '1', '1', '-1', '2', 'p', 'p', '-p'],
  j: ['0', '1', '3', 'n'],
};

/** Whole numbers, or halves, that are too small for any sum to round. */
const smallArray = (random, type, length) =>
  CLASSES[type].from({ length }, () => random.between(-40, 40) / (type.startsWith('float') ? 2 : 1));

/** Calls `formula` on each item of the shape, in order. */
export function valuesOver(shape, formula, args) {
  const [values, at] = [[], shape.map(() => 0)];
  for (let left = shape.reduce((a, b) => a * b); left > 0; left--) {
    values.push([formula(shape.length > 1 ? at : at[0], ...args)].flat().map(Number));
    for (let axis = shape.length - 1; axis >= 0 && ++at[axis] === shape[axis]; axis--) at[axis] = 0;
  }
  return values;
}

/** `call()` gives new arguments. Each table is just long enough, or now and then one element short. */
export function randomProduct(random) {
  const axes = random.pick([1, 2, 2, 2, 3]);
  const indices = ['z', 'y', 'x'].slice(3 - axes);
  const counters = random.pick([[], ['k'], ['k'], ['k'], ['k', 'j']]);
  const variables = [...indices, ...counters];
  const tables = ['a', 'b'].map((name) => ({
    name,
    type: random.pick(TYPES),
    strides: variables.map((variable) => random.pick(STRIDES[variable])),
    offsets: random.pick([[0], [0], [0], [0, 1], [2, 0, 1], random.list(9, (i) => i)]),
  }));
  const [a, b] = tables.map(({ name, strides, offsets }) => {
    const terms = variables.flatMap((variable, i) => (strides[i] === '0' ? [] : `${strides[i]} * ${variable}`));
    return `(${offsets.map((offset) => `${name}[${[`${name}0`, ...terms, offset].join(' + ')}]`).join(' + ')})`;
  });
  const steps = [
    `s += ${a} * ${b};`,
    `s += ${a} * ${b};`,
    `s = Math.max(s, ${a} + ${b});`,
    `s = (s + ${a} * ${b}) | 0;`,
  ];
  const more = [
    '',
    '',
    '',
    `t += ${random.pick([a, b])};`,
    `if (${b} > 30) t++;`,
    `t += ${random.pick(indices)};`,
    `if (${a} > 35) t = s;`,
  ];
  const loops = counters.map(
    (counter) => `for (let ${counter} = 0; ${counter} < ${counter === 'k' ? 'n' : 'm'}; ${counter}++)`,
  );
  const body = `${loops.join(' ')} { ${random.pick(steps)} ${random.pick(more)} }`;
  const result = random.pick(['s', 's', 's + t', '[s, t]', '[t, s, 1]']);
  const text = `(${axes > 1 ? `[${indices}]` : 'x'}, a, b, a0, b0, n, m, p) => { let s = 0, t = 0; ${body} return ${result}; }`;

  function call() {
    const shape = random.pick(SHAPES.filter(({ length }) => length === axes));
    const [n, m, p] = [random.pick([1, 3, 9, 16, 21, 70]), random.between(1, 3), random.pick([5, 24, 150, 1024])];
    const sizes = [...shape, n, m];
    const placed = tables.map(({ type, strides, offsets }) => {
      const spans = strides.map((stride, i) => new Function('n', 'p', `return ${stride}`)(n, p) * (sizes[i] - 1));
      const [start, length] = [(span) => Math.max(0, -span), Math.abs].map((part) =>
        spans.reduce((sum, span) => sum + part(span), 0),
      );
      return [smallArray(random, type, length + Math.max(...offsets) + Number(!random.oneIn(10))), start];
    });
    return { shape, args: [placed[0][0], placed[1][0], placed[0][1], placed[1][1], n, m, p] };
  }
  return { text, call };
}

/** Exact, and far more work than a test for a skip. */
const costly = (random, a, b) =>
  random.pick([
    `(Math.sqrt(Math.abs(${a}) + 1) / (${b} + 0.25) + (${a} % 2.5) + (${b} % 1.5))`,
    `((table[${a} & 1023] ?? 3) * (table[(${b} * 7) & 1023] ?? 1) + (${a} % 0.75))`,
    `Math.sign(Math.sin(${a}) * Math.tanh(${b}))`,
    `(${a} + ${b})`,
  ]);

/** Its tests hold for all items, for none, or for a few. What one branch computes, others may need too. */
export function randomBranches(random) {
  const names = ['v', 'w'];
  const test = () =>
    random.pick(['v > limit', 'v > limit', 'w === 7', 'limit > 30', 'v <= limit', `${random.pick(names)} > 1`]);
  const value = (depth) => {
    const [a, b] = [random.pick(names), random.pick(names)];
    if (depth === 0) return costly(random, a, b);
    return random.pick([
      () => `(${test()} ? ${value(depth - 1)} : ${random.oneIn(2) ? a : value(depth - 1)})`,
      () => `(${test()} ? ${a} : ${value(depth - 1)})`,
      () => `Number(${test()} ${random.pick(['&&', '||', '&& !', '|| !'])}(${value(depth - 1)} > 2))`,
    ])();
  };
  const statements = random.list(random.between(1, 4), (i) => {
    const [own, first] = [`u${i}`, value(random.below(3))];
    const update = `if (${test()}) { ${own} = ${costly(random, own, 'w')}; w += ${random.pick([own, 1])}; }`;
    names.push(own);
    return `let ${own} = ${first}; ${random.pick(['', update, `for (let k = 0; k < turns; k++) ${update}`])}`;
  });
  const result = random.pick([value(1), value(2), `[${value(1)}, ${value(1)}]`]);
  const type = random.pick(TYPES);
  const text = `(x, a, table, limit, turns) => { let v = a[x], w = a[x + 1]; ${statements.join(' ')} return ${result}; }`;
  const call = () => {
    const count = random.pick([7, 100, 700]);
    const tables = [smallArray(random, type, count + 1), smallArray(random, 'int16', 1000)];
    return { shape: [count], args: [...tables, random.pick([-99, 0, 19, 38, 999]), random.between(0, 3)] };
  };
  return { text, call };
}

const UNEVEN_LOOPS = [
  'let d = 2; while (d * d <= n && n % d !== 0) d++; s = d;',
  'for (let k = 0; k < n % 700; k++) s = (s * 3 + k) & 1023;',
  'for (let k = 0; k < n % 90; k++) s += table[(table[n % 800 + k] + 50) * 3] * table[k + (n & 511)];',
  'for (let k = 0; k < n % 90; k++) s = (s + table[4 * (table[n % 900] + k)] * table[4 * (table[n % 900] + k) + 1]) | 0;',
  'for (let k = 0; k < n % 300; k++) for (let j = 0; j < (k & 1) + (n & 1); j++) s += j + 1;',
  'for (let k = 0; k < scale; k++) s++; do s += 2; while (s < n % 500);',
  'while (s < n % 400) s += 1; while (s > 3 && n % 2) s -= 3;',
];

/** Most of its items take few turns, and some very many. It is for `indexed` if it has `axes`. */
export function randomUnevenLoop(random) {
  const axes = random.pick([0, 0, 1, 1, 2]);
  const result = random.pick(['s * scale', 's + n', 's > 9', '[s, n]', '[s, n, s + 1]']);
  const head = [
    '(n, scale) => {',
    '(i, a, scale) => { const n = a[i];',
    '([y, x], a, scale) => { const n = a[y * 50 + x];',
  ][axes];
  const call = () => {
    const rows = random.pick([20, 31, 60]);
    const rarity = random.pick([1, 9, 30]);
    const numbers = Int32Array.from({ length: 50 * rows }, () =>
      random.oneIn(rarity) ? 1 + 2 * random.below(40_000) : 2 * random.below(3),
    );
    return { shape: axes === 2 ? [rows, 50] : [50 * rows], numbers, scale: random.pick([1, 2, 0.5]) };
  };
  const text = `${head} let s = 0; ${random.pick(UNEVEN_LOOPS)} return ${result}; }`;
  return {
    text,
    axes,
    isBoolean: result === 's > 9',
    table: smallArray(random, random.pick(['uint8', 'int16', 'float64']), 900),
    call,
  };
}

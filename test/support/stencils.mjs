// Random formulas for `indexed` whose reads lie near the item, with the borders that people write, and calls of them whose
// shapes, scalars and tables keep changing. V8 runs the same text as the oracle.

import { CLASSES } from './storing.mjs';

const TYPES = ['uint8', 'uint8', 'int8', 'uint16', 'int16', 'int32', 'uint32', 'float32', 'float32', 'float64'];
/** Most have enough items for edges, in rows that are shorter than a lap, about one, or many. */
const SHAPES = {
  1: [[3], [9], [40], [2100], [2600]],
  2: [
    [4, 5],
    [3, 70],
    [300, 7],
    [130, 17],
    [70, 32],
    [64, 35],
    [36, 63],
    [33, 64],
    [20, 131],
    [1, 2100],
  ],
  3: [
    [2, 3, 20],
    [24, 25, 4],
    [30, 30, 3],
    [12, 11, 33],
    [40, 1, 66],
  ],
};

class Writer {
  /** The counters of the loops around here. */
  counters = [];
  names = 0;

  /** `sizes` names the size of each of the `indices`. */
  constructor(random, indices, sizes) {
    Object.assign(this, { random, indices, sizes });
  }

  shift() {
    const { random, counters } = this;
    const small = () => `${random.between(-2, 2)}`;
    const counter = () => (counters.length > 0 ? random.pick(counters) : small());
    return random.pick([() => '0', small, small, counter, counter, counter, () => 'r', () => '-(r >> 1)'])();
  }

  /** An index near the item's along one axis. */
  near(axis) {
    const [index, size] = [this.indices[axis], this.sizes[axis]];
    const at = `(${index} + ${this.shift()})`;
    return this.random.pick([
      index,
      index,
      at,
      at,
      at,
      `Math.min(Math.max(${at}, 0), ${size} - 1)`,
      `Math.max(0, Math.min(${size} - 1, ${at}))`,
      `((${at} + ${size}) % ${size})`,
      `Math.abs(${at})`,
      `(${at} < 0 ? 0 : ${at} >= ${size} ? ${size} - 1 : ${at})`,
      `(${at} | 0)`,
      this.random.oneIn(3) ? `(${size} - 1 - ${index})` : index,
    ]);
  }

  entry() {
    const { random, indices, sizes } = this;
    const item = indices
      .map((_, axis) => this.near(axis))
      .reduce((outer, at, axis) => `(${outer} * ${sizes[axis]} + ${at})`);
    const step = random.pick([2, 3, 4, 4, 8, 'c', 'c']);
    return random.pick([
      `a[${item}]`,
      `a[${item}]`,
      `a[${item}]`,
      `b[${item} * ${step} + ${random.pick([0, 1, 2, 'r'])}]`,
      `b[(${item} << 2) + ${random.below(4)}]`,
      `b[${item} + ${item}]`,
      `b[${this.near(random.below(indices.length))}]`,
      `b[${this.shift()} + 2]`,
      `b[b.length - 1 - ${this.shift()}]`,
    ]);
  }

  test() {
    const { random } = this;
    const axis = random.below(this.indices.length);
    const [at, size] = [`${this.indices[axis]} + ${this.shift()}`, this.sizes[axis]];
    return random.pick([
      () =>
        `${at} ${random.pick(['<', '<=', '>', '>=', '===', '!=='])} ${random.pick([0, 1, 'r', size, `${size} - 1`])}`,
      () => `${at} < 0 || ${at} >= ${size}`,
      () => `!(${at})`,
      () => `(${this.test()}) && (${this.test()})`,
      () => `${this.entry()} > 5`,
    ])();
  }

  /** The sign of a zero shows which way a tie went at the first or the last index. */
  tie() {
    const { random } = this;
    const at = random.pick([this.indices[0], `(${this.indices[0]} - ${this.sizes[0]} + 1)`]);
    const zero = random.pick(['', '-', '-']) + at;
    return `Math.sign(1 / Math.${random.pick([`min(${zero}, 0)`, `max(${zero}, 0)`, `max(0, ${zero})`, `abs(${zero})`])})`;
  }

  value(depth) {
    const { random } = this;
    const next = () => this.value(depth - 1);
    if (depth === 0) return random.oneIn(8) ? this.near(random.below(this.indices.length)) : this.entry();
    return random.pick([
      () => `(${next()} ${random.pick('++-*^')} ${next()})`,
      () => `(${next()} + ${next()})`,
      () => `(${this.entry()} ?? ${random.pick([0, 3])})`,
      () => `(${this.test()} ? ${next()} : ${next()})`,
      () => `Math.max(${next()}, ${next()})`,
      // A remainder of fractions calls a function.
      () => (random.oneIn(3) ? `(${next()} % 2.5)` : this.tie()),
      next,
    ])();
  }

  loop(depth) {
    const { random } = this;
    const k = `k${this.names++}`;
    this.counters.push(k);
    const body = this.statements(depth - 1);
    const leave = random.pick(['', '', '', `if (${this.test()}) continue;`, `if (${this.test()}) break;`]);
    this.counters.pop();
    return random.pick([
      `for (let ${k} = -r; ${k} <= r; ${k}++) { ${leave} ${body} }`,
      `for (let ${k} = 0; ${k} < r + 1; ${k}++) { ${body} ${leave} }`,
      `for (let ${k} = r; ${k} > -2; ${k} -= 2) { ${leave} ${body} }`,
      `for (let ${k} = 0; ${k} < 2 * c; ${k} += c) { ${leave} ${body} }`,
      `for (let ${k} = 0; ${k} < c / 2; ${k}++) { ${leave} ${body} }`,
      `{ let ${k} = -1; while (${k}++ < r && s < 40) { ${body} } s += ${k}; }`,
    ]);
  }

  statements(depth) {
    const { random } = this;
    const simple = [
      () => `s += ${this.value(random.below(3))};`,
      () => `s += ${this.value(1)};`,
      () => `if (${this.test()}) s -= ${this.value(0)};`,
    ];
    const kinds = depth > 0 ? [...simple, () => this.loop(depth), () => this.loop(depth)] : simple;
    return random.list(random.between(1, 2), () => random.pick(kinds)()).join(' ');
  }
}

/** `call()` gives the arguments of one more call, and the formula's results for each item. */
export function randomStencil(random, gives = random.pick(['number', 'number', 'number', 'three', 'boolean'])) {
  const axes = random.pick([1, 2, 2, 2, 3]);
  const [indices, sizes] = [['z', 'y', 'x'].slice(-axes), ['d', 'h', 'w'].slice(-axes)];
  const writer = new Writer(random, indices, sizes);
  const result = (s) => ({ number: s, three: `[${s}, ${writer.value(0)}, 1]`, boolean: `${s} > 9` })[gives];
  const border = random.oneIn(4) ? `if (${writer.test()}) return ${result('7')};` : '';
  const body = `let s = 0; ${border} ${writer.statements(random.pick([0, 0, 1, 2]))} return ${result('s')};`;
  const text = `(${axes > 1 ? `[${indices}]` : 'x'}, a, b, r, c, ${sizes}) => { ${body} }`;
  const formula = new Function(`return ${text}`)();
  const classes = [0, 1].map(() => CLASSES[random.pick(TYPES)]);

  // Half of the calls differ from the one before in a single part, which a kernel must notice all the same.
  const choices = {
    shape: () => random.pick(SHAPES[axes]),
    extra: () => random.pick([0, 0, 0, 0, -1, 5, -Infinity]),
    times: () => random.pick([2, 4, 4, 8, 9]),
    fewer: () => random.below(2),
    errors: () => sizes.map(() => random.pick([0, 0, 0, 0, 0, 0, 1, -1])),
    r: () => random.pick([0, 1, 1, 1, 2, 2, -1, 1.5]),
    c: () => random.pick([1, 2, 3, 4, 4, 5]),
  };
  const chosen = {};

  function call() {
    const parts = Object.keys(choices);
    for (const part of chosen.shape && random.oneIn(2) ? [random.pick(parts)] : parts) chosen[part] = choices[part]();
    const { shape, extra, times, fewer, errors, r, c } = chosen;
    const count = shape.reduce((product, size) => product * size);
    const lengths = [Math.max(0, count + extra), count * times - fewer];
    const tables = classes.map((Class, i) => Class.from({ length: lengths[i] }, () => random.between(-3, 12)));
    const args = [...tables, r, c, ...shape.map((size, axis) => size + errors[axis])];
    const at = shape.map(() => 0);
    const values = random.list(count, () => {
      const value = formula(axes > 1 ? at : at[0], ...args);
      for (let axis = axes - 1; axis >= 0 && ++at[axis] === shape[axis]; axis--) at[axis] = 0;
      return [value].flat().map(Number);
    });
    return { args: [axes > 1 ? shape : count, ...args], values };
  }
  return { text, gives, call };
}

// Random formulas, with arguments for them. V8 is the oracle: it runs the same text, item by item. Only an
// approximate function gets its value from a kernel of that function alone, whose bits test/pinned.test.mjs holds.

import { vectorize } from 'lanewise';
import { toBitmask } from './arrays.mjs';
import { CLASSES, cornerArray, FORMS } from './storing.mjs';

const LITERALS = [
  '0',
  '1',
  '2',
  '3',
  '7',
  '8',
  '31',
  '33',
  '255',
  '256',
  '65535',
  '0.5',
  '0.25',
  '0.1',
  '2.5',
  '1e10',
  '16777217',
  '0x7fffffff',
  '0x80000000',
  '1e-320',
  'NaN',
  'Infinity',
  'Math.PI',
  'Number.EPSILON',
];
const ARITHMETIC = ['+', '+', '-', '-', '*', '*', '/', '/', '%', '&', '|', '^', '<<', '>>', '>>>'];
const COMPARISONS = ['<', '<=', '>', '>=', '==', '!=', '===', '!=='];
const UNARY = [
  '-',
  '+',
  '~',
  'Number',
  ...['abs', 'floor', 'ceil', 'round', 'trunc', 'sign', 'sqrt', 'fround', 'clz32'].map((name) => `Math.${name}`),
];
const TESTS = ['!', 'isNaN', 'isFinite', 'Number.isNaN', 'Number.isFinite', 'Number.isInteger'];
const APPROXIMATE = [
  ...'exp expm1 log log1p log2 log10 sin cos tan tanh asin acos atan sinh cosh asinh acosh atanh cbrt'
    .split(' ')
    .map((name) => `Math.${name}(x)`),
  ...['Math.pow(x, y)', 'Math.atan2(x, y)', 'Math.hypot(x, y)', 'Math.hypot(x, y, 3)'],
  ...['y', 'y', '2', '2', '3', '-1', '0.5', '2.5'].map((exponent) => `x ** ${exponent}`),
  '2 ** x',
];
const NUMBER_TYPES = Object.keys(CLASSES).filter((type) => !FORMS.includes(type) && !type.endsWith('int64'));

/** Writes a formula in which «…» surrounds each number that float32 precision rounds, and ‹call¦x¦y› is approximate. */
class Writer {
  constructor(random, numbers, bigints) {
    Object.assign(this, { random, numbers, bigints, variables: [] });
  }

  bigint(depth) {
    const { random } = this;
    if (depth > 0 && random.oneIn(3))
      return `(${this.boolean(depth - 1)} ? ${this.bigint(depth - 1)} : ${this.bigint(depth - 1)})`;
    return random.oneIn(4)
      ? random.pick(['0n', '-1n', '255n', '(2n ** 63n)', '9007199254740993n'])
      : random.pick(this.bigints);
  }

  boolean(depth) {
    const { random } = this;
    const side = () => (this.bigints.length > 0 && random.oneIn(2) ? this.bigint(depth - 1) : this.value(depth - 1));
    if (depth > 0 && random.oneIn(4))
      return `(${this.boolean(depth - 1)} ${random.pick(['&&', '||'])} ${this.boolean(depth - 1)})`;
    return random.oneIn(5)
      ? `${random.pick(TESTS)}(${this.value(depth - 1)})`
      : `(${side()} ${random.pick(COMPARISONS)} ${side()})`;
  }

  /** Depends on an input, since V8's own function would fold a constant. */
  varying(depth) {
    const input =
      this.numbers.length > 0 ? this.random.pick(this.numbers) : `Number(${this.random.pick(this.bigints)})`;
    return `««${input}» ${this.random.pick(['+', '-', '*', '/'])} ${this.value(depth)}»`;
  }

  approximation(depth) {
    const call = this.random.pick(APPROXIMATE);
    return `«‹${call}¦${this.varying(depth - 1)}¦${/\by\b/.test(call) ? this.varying(depth - 1) : 0}›»`;
  }

  value(depth) {
    const { random } = this;
    const next = () => this.value(depth - 1);
    if (depth <= 0 || random.oneIn(7)) {
      if (this.bigints.length > 0 && random.oneIn(3)) return `«Number(${this.bigint(depth)})»`;
      if (random.oneIn(3) || this.numbers.length === 0)
        return random.oneIn(30)
          ? random.pick(['true', 'false'])
          : `«${random.pick(['', '', '', '-'])}${random.pick(LITERALS)}»`;
      return `«${random.pick([...this.numbers, ...this.variables, ...this.variables])}»`;
    }
    const arithmetic = () => `«${next()} ${random.pick(ARITHMETIC)} ${next()}»`;
    return random.pick([
      ...Array(5).fill(arithmetic),
      ...Array(2).fill(() => `«${random.pick(UNARY)}(${next()})»`),
      () => this.approximation(depth - 1),
      () => `«Math.${random.pick(['min', 'max', 'min', 'max', 'imul'])}(${next()}, ${next()})»`,
      () => `(${random.oneIn(4) ? next() : this.boolean(depth - 1)} ? ${next()} : ${next()})`,
      () => (random.oneIn(2) ? this.boolean(depth) : `(${next()} ${random.pick(['&&', '||'])} ${next()})`),
    ])();
  }

  statement(depth, result) {
    const { random } = this;
    const assignment = () => `${random.pick(this.variables)} = ${this.value(2)}`;
    const block = () => `{ ${random.list(random.between(1, 2), () => this.statement(depth - 1, result)).join(' ')} }`;
    const simple = [
      () => `${assignment()};`,
      () => `${this.boolean(1)} && (${assignment()});`,
      () => `if (${this.boolean(1)}) return ${result()};`,
    ];
    return random.pick(depth <= 0 ? simple : [...simple, () => `if (${this.boolean(1)}) ${block()} else ${block()}`])();
  }

  /** More values than any CPU has registers, each of which is needed again after the sum of all. */
  crowdedBody(result) {
    const names = this.random.list(this.random.between(17, 40), (i) => `v${i}`);
    const declarations = names.map((name) => `const ${name} = ${this.varying(0)};`);
    const sum = names.reduce((total, name) => `«${total} + (${name} < «0» ? «1» : «2»)»`, '«0»');
    const mixed = names.reduce((total, name) => `«««${total} * «31»» + ${name}» | «0»»`, sum);
    this.variables.push('all', ...names.slice(0, 3));
    return `{ ${declarations.join(' ')} const all = ${mixed}; return ${result()}; }`;
  }

  body(result) {
    const { random } = this;
    if (random.oneIn(16)) return this.crowdedBody(result);
    if (!random.oneIn(4)) return result();
    const declarations = ['s', 't'].map((name) => {
      const text = `${random.pick(['let', 'var'])} ${name} = ${this.value(2)};`;
      this.variables.push(name);
      return text;
    });
    return `{ ${declarations.join(' ')} ${random.list(2, () => this.statement(2, result)).join(' ')} return ${result()}; }`;
  }
}

function randomParameter(random, name, length, Class) {
  const kind = Class
    ? 'array'
    : random.pick(['array', 'array', 'array', 'array', 'number', 'number', 'bigint', 'boolean', 'bits']);
  const plain = { pattern: name, names: [name], components: 1 };
  if (kind === 'bits') {
    const [truth, offset] = [random.truth(length), random.below(20)];
    return {
      ...plain,
      argument: toBitmask(truth, offset, random.array(Uint8Array, (offset + length + 7) >> 3)),
      at: (i) => truth[i] === 1,
    };
  }
  if (kind !== 'array') {
    const [argument] =
      kind === 'boolean'
        ? [random.oneIn(2)]
        : cornerArray(random, kind === 'number' ? Float64Array : random.pick([BigInt64Array, BigUint64Array]), 1);
    return { ...plain, argument, at: () => argument, isBig: kind === 'bigint' };
  }
  const Own = Class ?? CLASSES[random.pick([...NUMBER_TYPES, 'float32', 'float32', 'int64', 'uint64'])];
  const components = random.oneIn(4) ? random.pick([1, 2, 2, 3, 3, 4, 4, 5, 7, 40]) : undefined;
  const argument = cornerArray(random, Own, length * (components ?? 1));
  const isBig = Own.name.startsWith('Big');
  if (!components) return { ...plain, argument, at: (i) => argument[i], isBig };
  const items = random.list(components, (i) => (i < 4 || i === components - 1 ? `${name}${i}` : ''));
  const at = (i) => argument.subarray(i * components, (i + 1) * components);
  return { pattern: `[${items}]`, names: items.filter(Boolean), components, argument, at, isBig };
}

const round = (value) => (typeof value === 'number' ? Math.fround(value) : value);

const kernels = new Map();

function approximatorIn(precision) {
  return (call, x, y) => {
    const text = `(x, y) => ${call}`;
    if (!kernels.has(precision + text)) kernels.set(precision + text, vectorize(text, { precision }));
    return kernels.get(precision + text)(Float64Array.of(x), y)[0];
  };
}

/** Writes each ‹call¦x¦y› as `spell` does, from the innermost on. */
function withCalls(marked, spell) {
  const text = marked.replace(/‹([^‹›¦]*)¦([^‹›¦]*)¦([^‹›¦]*)›/g, (_, call, x, y) => spell(call, x, y));
  return text === marked ? text : withCalls(text, spell);
}

/** `values` has a list of results for each item. `gives` is 'numbers', 'boolean' or 'bigints'. */
export function randomFormula(random, Class, length, gives, resultCount) {
  const parameters = random.list(random.between(1, 3), (i) =>
    randomParameter(random, 'abc'[i], length, i === 0 && Class ? Class : undefined),
  );
  const [numbers, bigints] = [false, true].map((isBig) =>
    parameters.filter((each) => Boolean(each.isBig) === isBig).flatMap(({ names }) => names),
  );
  const writer = new Writer(random, numbers, bigints);
  const depth = random.pick([1, 1, 2, 2, 3, 4]);
  const one = () =>
    gives === 'boolean'
      ? writer.boolean(depth)
      : gives === 'bigints' && bigints.length > 0
        ? writer.bigint(depth)
        : writer.value(depth);
  const marked = `(${parameters.map(({ pattern }) => pattern)}) => ${writer.body(() => (resultCount > 1 ? `[${random.list(resultCount, one)}]` : one()))}`;

  const precision = random.oneIn(3) ? 'float32' : 'float64';
  const unmarked = (open, spell) => withCalls(marked, spell).replaceAll('«', open).replaceAll('»', ')');
  const oracle = unmarked(
    precision === 'float32' ? 'round(' : '(',
    (call, x, y) => `approximate('${call}', ${x}, ${y})`,
  );
  const loop = new Function('round', 'approximate', `return ${oracle}`)(round, approximatorIn(precision));
  return {
    text: unmarked('(', (call, x, y) => call.replace(/\b[xy]\b/g, (name) => ({ x, y })[name])),
    options: { precision, components: parameters.map(({ components }) => components) },
    args: parameters.map(({ argument }) => argument),
    values: random.list(length, (i) => [loop(...parameters.map(({ at }) => at(i)))].flat()),
  };
}

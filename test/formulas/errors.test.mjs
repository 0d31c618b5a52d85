import { convert, vectorize } from 'lanewise';
import { expect, test } from 'vitest';
import { rangeError, thrownBy, typeError } from '../support/expect.mjs';

test('an error shows the spot and the remedy', () => {
  expect(thrownBy(() => vectorize('(x) => {\n  return x * gain + 1;\n}'))).toBe(
    typeError(
      'vectorize: `gain` is a variable from outside the formula; pass `gain` as an argument, or list it in the option uses\n  return x * gain + 1;\n             ^^^^',
    ),
  );
});

test.each([
  ['(x) => { for (const key in [x]) x++; return x; }', 'this statement cannot be in a formula'],
  ['(x) => { if (x < 0) throw x; return x; }', 'this statement cannot be in a formula'],
  ['(x) => { x = y; let y = 1; return x; }', '`y` has no value on some path'],
  ['function f(x) { return x < 1 ? 1 : x * f(x - 1); }', 'a formula has no recursion'],
  ['(x) => { const a = (v) => b(v), b = (v) => a(v); return a(x); }', 'a formula has no recursion'],
  ['(x) => ((f) => f(f, x))((f, v) => f(f, v))', 'a formula has no recursion'],
  ['(x) => ({ 0: 1, 1: 2 })[x]', 'a subscript of this must be constant'],
  [
    '(x) => { const a = Array(33).fill(0); for (let i = 0; i < x; i++) a[i]++; return a; }',
    'a local array of more than 32 entries needs subscripts that are constant',
  ],
  ['(x) => { const a = [x]; a[1] = x; return a; }', 'this would add a part to the array'],
  ['(x) => [x].map((v) => v)', 'a formula has no map; write a loop'],
  ['(x) => { for (const v of x) return v; return 0; }', 'for…of takes a table or an array literal'],
  [
    '(x) => { let a = [x, 1]; while (a[0] < 9) { a[0]++; a = [a[1], a[0]]; } return a; }',
    'a loop may replace an array',
  ],
  [
    '(x) => { let a; for (let i = 0; i < x; i++) if (i & 1) a = [i, x]; return a[0]; }',
    'from turn to turn, a loop keeps numbers',
  ],
  ['(p) => { p[0] = 1; return p[0]; }', 'a formula never writes to a table'],
  ['(x) => ({ x })', 'an object cannot be used as a number'],
  ['(x) => () => x', 'a function cannot be used as a number'],
  ['(x) => helper(x)', 'this function cannot be called'],
  ['(x) => Math.random() * x', 'this function cannot be called'],
  ['(x) => x.toFixed(1)', 'this function cannot be called'],
  ['(x) => Math.pow(x)', 'Math.pow takes two arguments, but it is given 1'],
  ['(x) => Math.max(...x)', 'this cannot be in a formula'],
  ['(x) => Math.abs + x', 'this is no number'],
  ['(x) => { if (x > 0) return 1; }', 'a path to here returns nothing'],
  ['(x) => { if (x > 0) return; return 1; }', 'this path returns nothing'],
  ['(x) => { const y = 1; y = x; return y; }', '`y` is a constant'],
  ['(x) => (total += x)', '`total` is a variable from outside'],
  ['(x) => (counts.s[0] += x)', 'a formula never writes to a table, an argument or an outside value'],
  ['(x) => x + "1"', 'only numbers and booleans'],
  ['(x) => typeof x', '`typeof` cannot be in a formula'],
  ['(x) => this.gain * x', '`this.gain` is a variable from outside the formula'],
  ['(x, table) => table[x]', 'an index must be a literal'],
  ['(x) => x > BigInt("1.5")', 'this string is no integer'],
  ['#scale(x) { return x * this.#gain; }', 'a function in a formula has no this'],
  ['(...all) => 1', 'a rest pattern has no fixed size'],
  ['(x) => x > 0 ? [1, 2] : [1]', 'the two ways differ in their number of components'],
  ['(x) => [[x]]', 'an array cannot be used as a number'],
  ['(x) => []', 'this returns no components'],
  ['(x) => x + x[0]', 'x is used both as a number and by its components'],
  ['([r, g]) => r + g', 'argument 1 is an array pattern, so the option components must say'],
  ['() => 1', 'the formula has no parameter'],
  ['async (x) => x', 'the formula must return its value at once'],
  ['(x) => x +', 'the formula does not parse: Unexpected token'],
  ['x => x); process.exit(1', 'the formula does not parse'],
  ['2 * x', 'the formula must be a function'],
  [Math.sqrt, 'a built-in or bound function has no source'],
  [7, 'formula must be a function or its source text, but it is 7'],
])('refuses %s', (formula, problem) => {
  expect(thrownBy(() => vectorize(formula))).toContain(typeError(`vectorize: ${problem}`));
});

const names = (count) => Array.from({ length: count }, (_, i) => `v${i}`);

test.each([
  ['65536 bytes of source', `(x) => x${' '.repeat(65536)}`],
  ['64 inputs', `(${names(65)}) => v0`],
  ['64 inputs', `({ ${names(65)} }) => ${names(65).join('+')}`],
  ['64 results', `(x) => [${Array(65).fill('x')}]`],
  ['200 levels of nesting', `(x) => ${'-('.repeat(201)}x${')'.repeat(201)}`],
  ['200 levels of nesting', `(x) => ${'('.repeat(202)}x${')'.repeat(202)}`],
  ['200 levels of nesting', `(x) => ${'('.repeat(30000)}x${')'.repeat(30000)}`],
  ['200 levels of nesting', `(x) => { ${'if (x) '.repeat(201)} x = 1; return x; }`],
  ['4096 operations', `(x) => x${'+1'.repeat(4097)}`],
  ['4096 operations', `(x) => Math.max(${Array(4098).fill('x')})`],
  ['4096 operations', `(x) => Math.hypot(${Array(2050).fill('x')}) + Math.min(${Array(2050).fill('x')})`],
  [
    '4096 operations',
    `(x) => { const f0 = (v) => v + 1; ${names(40)
      .map((_, i) => `const f${i + 1} = (v) => f${i}(f${i}(v));`)
      .join('')} return f40(x); }`,
  ],
  [
    '4096 operations',
    `(x) => { const f0 = () => {}; ${names(40)
      .map((_, i) => `const f${i + 1} = () => (f${i}(), f${i}());`)
      .join('')} f40(); return x; }`,
  ],
  ['4096 operations', '(x) => { const a = Array(40).fill(0); for (let i = 0; i < 1e9; i++) a[i & 1] += x; return a; }'],
  ['4096 operations', `(x) => { let a = [x, x]; ${'a = [...a, ...a]; '.repeat(40)} return a[0]; }`],
  [
    '4096 operations',
    `(x) => { const f = (...a) => a; let a = [x]; ${'a = f(...a, ...a); '.repeat(40)} return a[0]; }`,
  ],
  ['16 loops within each other', `(x) => { ${'while (x < 9) '.repeat(17)} x++; return x; }`],
  ['65536 bytes of source', `(x) => x /* ${'€'.repeat(22000)} */`],
])('refuses more than %s', (limit, formula) => {
  expect(thrownBy(() => vectorize(formula))).toContain(rangeError(`vectorize: the formula has more than ${limit}`));
});

const [two, three, big] = [Int8Array.of(1, 2), Int8Array.of(1, 2, 3), BigInt64Array.of(1n, 2n)];
const add = vectorize((a, b) => a + b);
const swap = (options) => vectorize(([a, b]) => [b, a], { components: 2, ...options });

test.each([
  [() => vectorize((x) => x, { dtype: 'int8' }), typeError('vectorize: there is no option dtype')],
  [() => vectorize((x) => x, { type: 'float' }), rangeError("vectorize: type must be one of 'int8'")],
  [() => vectorize((x) => x, { precision: 'float16' }), rangeError('vectorize: precision must be one of')],
  [
    () => vectorize((x) => x, { type: 'float32', saturate: true }),
    typeError('vectorize: saturate is for integer types'),
  ],
  [
    () => vectorize((x) => x, { rounding: 'floor' })(two),
    typeError('vectorize: rounding is for integer types, but the result is float64'),
  ],
  [
    () => swap({ components: 1 }),
    rangeError('vectorize: the formula reads 2 components of argument 1, but components is 1'),
  ],
  [() => swap({ components: [2, 2] }), rangeError('vectorize: components has 2 elements, but the formula takes 1')],
  [() => vectorize((x) => x, { components: 4 }), typeError('vectorize: the option components')],
  [() => swap()(three), rangeError('vectorize: argument 1 has 3 elements, but it needs a multiple of components (2)')],
  [() => swap()(5), typeError('vectorize: argument 1 must be a typed array')],
  [
    () => swap()(two, { out: [two, two] }),
    typeError('vectorize: out must be a typed array, or with the option planar'),
  ],
  [
    () => swap({ planar: true })(two, { out: [two] }),
    rangeError('vectorize: out has 1 element, but the formula gives 2 components'),
  ],
  [() => swap().sum(two, { out: new Float64Array(3) }), rangeError('sum: out has 3 elements, but the result has 2')],
  [() => add(two), typeError('vectorize: the kernel takes 2 arguments and then { out }, but it is given 1')],
  [() => add(two, two, two), typeError('vectorize: the kernel takes 2 arguments and then { out }, but it is given 3')],
  [() => add(two, three), rangeError('vectorize: b has 3 items, but a has 2')],
  [() => add(1, 2), typeError('vectorize: at least one argument')],
  [() => add(two, [1, 2]), typeError('vectorize: b must be a typed array, but it is an Array')],
  [() => add(two, two, { into: two }), typeError('vectorize: there is no option into')],
  [() => add(two, two, { out: three }), rangeError('vectorize: out has 3 elements, but the result has 2')],
  [
    () => add(two, two, { out: { bits: Uint8Array.of(0), offset: 0, length: 2 } }),
    typeError('vectorize: out must be a typed array, since'),
  ],
  [() => add(big, 1), typeError('vectorize: this mixes a bigint with a number')],
  [
    // Folded to the end, this would need more memory than there is.
    () => vectorize(`(x) => { let a = 3n; ${'a *= a; a **= 64n; '.repeat(40)} return x < a; }`)(two),
    typeError('vectorize: this needs all of a bigint that may have more than 64 bits'),
  ],
  [() => vectorize('(p) => p[2]', { components: 2 }), rangeError('vectorize: the formula reads 3 components of p')],
  [() => vectorize('(p) => p[1]')(two), 'to read a component, the option components must be above 1'],
  [() => add(two, 2n ** 64n), rangeError('vectorize: b must be within 64 bits')],
  [() => vectorize((a) => (a > 1n ? a : 0.5))(big), typeError('vectorize: this is a 64-bit integer for some items')],
  [
    () => vectorize((a, b) => (a > 1n ? a : b))(big, BigUint64Array.of(1n, 2n)),
    typeError('vectorize: the results are of several kinds'),
  ],
  [
    () => vectorize(({ price }) => price)({ cost: two }),
    typeError('vectorize: price must be a typed array, but it is undefined'),
  ],
  [() => vectorize(({ price }) => price)(two), typeError('vectorize: argument 1 must be an object with the key price')],
  [() => convert(two, 'float'), rangeError('convert: type must be one of')],
  [() => convert(two, 'int8', { saturated: true }), typeError('convert: there is no option saturated')],
  [() => convert(two, 'int8', { scale: '2' }), typeError('convert: scale must be a number')],
  [() => convert(two, 'float16', { rounding: 'floor' }), typeError('convert: rounding is for integer types')],
  [() => convert(big, 'float32', { from: 'float16' }), typeError('convert: x must be a Uint16Array, to hold float16')],
  [
    () => convert(new Uint8Array(4), 'int32', { from: 'int24' }),
    rangeError('convert: x has 4 elements, but int24 needs a multiple of 3'),
  ],
  [() => convert(two, 'int16', { out: two }), typeError('convert: out must be an Int16Array, to hold int16')],
  [
    () => convert(two, 'int24', { out: new Uint8Array(2) }),
    rangeError('convert: out has 2 elements, but the result has 6'),
  ],
])('refuses %s', (act, error) => {
  expect(thrownBy(act)).toContain(error);
  expect([...two, ...three]).toEqual([1, 2, 1, 2, 3]);
});

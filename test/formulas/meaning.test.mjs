// The corners of scopes, order and truth. A formula gives what V8 gives, and is refused where that depends on the mode.

import { indexed, vectorize } from 'lanewise';
import { expect, test } from 'vitest';
import { thrownBy, typeError } from '../support/expect.mjs';

const table = Int8Array.of(5, 0, -7, 2);
const formulaOf = (body) => `(i, t) => { ${body} }`;

test.each([
  'let last = () => -1; for (let j = 0; j < 3; j++) last = () => j; return last() + i;',
  'let s = 0; for (let j = 0, first = () => j; j < 3; j++) s += first() + i; return s;',
  'let s = 0; for (let j = 0; j < i; j++) { const now = () => j; j++; s += now(); } return s;',
  'let last = () => -1; for (var j = 0; j < 3; j++) last = () => j; return last() + i;',
  'const z = t[i]; const f = (get = () => z) => { var z = 100; return get(); }; return f();',
  'const f = (a, get = () => a) => { var a = 2; return get() + a; }; return f(t[i]);',
  'const f = (a, b = 0) => { var a; return a + b; }; return f(t[i]);',
  'let k = 0; const to = [0, 0]; [to[k] = ++k + i] = []; return 10 * to[0] + to[1];',
  'let k = i; const f = (a, b) => 10 * a + b; return f(k++, k++) + k;',
  'let k = i; k += (k = 5); return k;',
  'let n = t[i]; const none = undefined; none?.[n++]; none?.a.b(n++); return n;',
  'let n = 0; const some = i > 1 ? [4, 5] : null; return (some?.[(n++, 1)] ?? -1) + 10 * n;',
  'return t[null] ?? t[undefined] ?? t[true] ?? i;',
  'const none = null; return none + i + (none === undefined) + (none == undefined) + (none >= 0);',
  'const f = (a = 9) => a ?? 4; return f(i > 1 ? null : i ? undefined : 0);',
  'const o = { a: 1 }, f = () => 0; return (o ? 1 : 0) + (f && i) + ([] ? 10 : 0);',
  'const k = 1; switch (i) { case k: { const k = 2; return k; } default: return k; }',
  'function f() { return 1; } { const f = () => 2; i += f(); } return f() + i;',
  'function f(a) { return arguments[1] + arguments.length + a; } return f(t[i], 3);',
])('%s', (body) => {
  const formula = new Function(`return ${formulaOf(body)}`)();
  expect([...indexed(formula)(4, table)]).toEqual([0, 1, 2, 3].map((i) => formula(i, table)));
});

test.each([
  [
    'function f() { return 1; } if (i > 0) { function f() { return 2; } } return f();',
    'differs between sloppy and strict',
  ],
  ['function f(a) { a = 1; return arguments[0]; } return f(t[i]);', 'differs between sloppy and strict'],
  ['const k = 1; { i += k; const k = 2; } return i;', '`k` has no value'],
  ['const f = (a = b, b = 1) => a; return f();', '`b` has no value'],
  ['return globalThis.debugging === undefined ? i : -1;', 'cannot know whether'],
  ['const [a] = { 0: i }; return a;', 'an array pattern takes an array'],
  ['histogram.b[i]++; return i;', 'a formula never writes'],
  ['stats.s[0]++; return i;', 'a formula never writes'],
  ['stats().f[0]++; return i;', 'cannot be called'],
  ["const f = record(() => 1, 'f'); return f();", 'cannot be called'],
  ["log(i, 'i'); return i;", 'cannot be called'],
])('refuses %s', (body, problem) => {
  const error = thrownBy(() => indexed(formulaOf(body))(4, table));
  expect(error).toContain(typeError('indexed: '));
  expect(error).toContain(problem);
});

test('an array pattern does not read an iterable by its keys', () => {
  for (const pair of [new Set([2, 5]), new Map([[2, 5]]), Object.assign([2, 5], { *[Symbol.iterator]() {} })]) {
    const formula = (v) => {
      const [a, b] = pair;
      return v * a + b;
    };
    expect(() => vectorize(formula, { uses: () => [pair] })(table)).toThrow(TypeError);
  }
});

test.each([
  ['(i, t, flip) => (flip === undefined ? t[i] : -t[i])', [undefined, null, 0, true]],
  ['(i, t, flip) => (flip === null ? t[i] : -t[i])', [undefined, null, 0]],
  ['(i, t, gain) => t[i] * (gain ?? 3)', [0, undefined, 2, null]],
  ['(i, t, gain = 3) => t[i] * gain', [0, undefined, 2]],
  ['(i, t, { gain = 3, flip } = {}) => t[i] * gain * (flip == null ? 1 : -1)', [{}, undefined, { gain: 2, flip: 0 }]],
  ['(i, t, options) => t[i] + (options?.offsets?.[i] ?? -1)', [null, {}, { offsets: [7, 8] }, undefined]],
])('an argument of %s may be absent at any call', (text, values) => {
  const [formula, kernel] = [new Function(`return ${text}`)(), indexed(text)];
  for (const value of [...values, ...values])
    expect([...kernel(4, table, value)], `${value}`).toEqual([0, 1, 2, 3].map((i) => formula(i, table, value)));
});

test('an argument that the formula never tests must be there, so that a misspelt key is an error', () => {
  expect(() => vectorize(({ price, rate }) => price * rate)({ price: table, rat: 2 })).toThrow('rate must be');
});

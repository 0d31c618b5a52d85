// Which loops are taken, why the others are not, and the corners of the language.

import { createContext, runInContext } from 'node:vm';
import lanewise from 'lanewise';
import { describe, expect, test, vi } from 'vitest';
import { addon, workOf } from '../support/addon.mjs';
import { bothOf } from '../support/marked.mjs';

const N = 200;
const ramp = (Type, length = N, scale = 7) => Type.from({ length }, (_, i) => ((i * scale) % 101) - 20);
const usual = () => [ramp(Int16Array), ramp(Float32Array, N, 3), N];

/** Runs the body of `function (a, b, n)` both ways, and gives the report of the marked one. */
function run(body, argsOf = usual, around = '') {
  const both = bothOf(`${around}\nmodule.exports = function (a, b, n) { ${body} };`);
  const [wanted, got] = [both.plain, both.marked].map((fn) => {
    const args = argsOf();
    try {
      return [fn(...args), args];
    } catch (error) {
      return [`${error}`, args];
    }
  });
  expect(got).toStrictEqual(wanted);
  return both.sites();
}

describe('is taken', () => {
  test.each([
    ['in place, with gaps', 'for (let p = 1; p + 2 < n; p += 4) a[p] = a[p + 1] = a[p] + a[p + 2]'],
    ['downwards', 'for (var i = n - 1; i >= 0; i--) b[i] = a[n - 1 - i]; return i'],
    ['with a counter in its test', 'let k = 0; while (n--) b[k++] = n; return [k, n]'],
    ['with stores outside the array', 'for (let i = 0; i < n; i++) b[2 * i - 150] = a[i]'],
    ['with a read of a later turn', 'for (let i = 0; i < n; i++) a[i] = a[i + 1] - a[i]'],
    [
      'with reads past the end of an array, where its target happens to lie',
      'const c = b.subarray(0, 100), d = b.subarray(100); for (let i = 0; i < n / 2; i++) d[i] = c[2 * i]',
    ],
    [
      'with stores before the start of an array, where its source happens to lie',
      'const c = b.subarray(0, 100), d = b.subarray(100); for (let i = 0; i < n / 2; i++) d[i - 60] = c[i]',
    ],
    ['a nest over a region', 'for (let y = 1; y < 5; y++) for (let x = 2; x < n / 8; x++) b[y * 40 + x] += y'],
    [
      'rows that are mirrored in place',
      'for (let p = 0; p < n; p += 50) for (let x = 0; x < n / 8; x++) { const v = a[p + x]; a[p + x] = a[p + 49 - x]; a[p + 49 - x] = v }',
    ],
    [
      'with a store to what the turn before has handed on',
      'let t = 0; for (let i = 1; i < n; i++) { a[i - 1] = t * 2; t = a[i] }',
    ],
    ['a transposition', 'for (let y = 0; y < n / 10; y++) for (let x = 0; x < 10; x++) b[x * 20 + y] = a[y * 10 + x]'],
    ['sums of columns', 'for (let y = 0; y < n / 10; y++) for (let x = 0; x < n / 8; x++) b[x] += a[y * 8 + x] / 3'],
    [
      'a matrix product whose middle loop adds up',
      'for (let i = 0; i < n / 40; i++) for (let k = 0; k < n / 10; k++) { const v = a[i * 20 + k]; if (v > 0) for (let j = 0; j < n / 8; j++) b[i * 25 + j] += v * a[k * 8 + j] }',
    ],
    [
      'a filter whose two outer loops go over its weights',
      'for (let j = 0; j < n / 10; j++) for (let i = 0; i < n / 10; i++) for (let x = 0; x < n / 4; x++) b[x] -= a[j * 5 + i + x] / 7',
    ],
    [
      'with a subscript that proves to stand still',
      'for (let y = 0; y < n; y++) for (let x = 0 - n; x < 0; x++) b[y + Math.max(x, 0)]++',
    ],
    [
      'rows that are scaled in place by their own extremes, which are kept',
      'for (let y = 0; y < n / 25; y++) { let t = 0; for (let x = 0; x < n / 8; x++) if (b[y * 25 + x] > t) t = b[y * 25 + x]; a[y] = t; for (let x = 0; x < n / 8; x++) b[y * 25 + x] /= t }',
    ],
    [
      'columns that are centred in place',
      'for (let x = 0; x < n / 20; x++) { let t = 0; for (let y = 0; y < n / 10; y++) t += b[y * 10 + x]; for (let y = 0; y < n / 10; y++) b[y * 10 + x] -= t / 20 }',
    ],
    [
      'an elimination that overwrites its factor',
      'for (let y = 1; y < n / 25; y++) { const f = b[y * 25 + 2] / b[2]; for (let x = 2; x < n / 8; x++) b[y * 25 + x] -= f * b[x] }',
    ],
    [
      'with a total for each row beside its stores',
      'for (let y = 0; y < n / 25; y++) for (let x = 0; x < n / 8; x++) { a[y * 25 + x] *= 3; b[y] += a[y * 25 + x] }',
    ],
    [
      'an elimination that reads its factor through another view',
      'const c = b.subarray(0); for (let y = 0; y < n / 100; y++) { const f = c[y * 100]; for (let x = 0; x < n / 2; x++) b[y * 100 + x] -= f }',
    ],
    [
      'rows that share a boolean',
      'for (let y = 0; y < n / 25; y++) { let t = false; for (let x = 0; x < n / 8; x++) t ||= a[y * 25 + x] > 78; for (let x = 0; x < n / 8; x++) b[y * 25 + x] = t === x > 9 }',
    ],
    [
      'sums of columns with two spellings',
      'for (let y = 0; y < n / 10; y++) for (let x = 0; x < n / 8; x++) b[x] = b[0 + x] + a[y * 8 + x]',
    ],
    ['a float total', 'let t = 1e16; for (let i = 0; i < n; i++) t += b[i] / 3; return t'],
    ['a total in an element', 'for (let i = 0; i < 30; i++) for (let k = 0; k < n - 30; k++) b[i] += a[i + k] / 3'],
    [
      'the first extreme',
      'let m = 0, at; for (let i = 0; i < n; i++) if (a[i] > m) { m = a[i]; at = i } return [m, at]',
    ],
    ['only its position', 'let m = 0, at; for (let i = 0; i < n; i++) if (a[i] > m) { m = a[i]; at = i } return at'],
    ['an extreme by its position', 'let at = 0; for (let i = 1; i < n; i++) if (b[i] > b[at]) at = i; return at'],
    [
      'an extreme of several keys',
      'let m = 0; for (let i = 0; i < n; i += 4) for (let c = 0; c < 3; c++) if (a[i + c] > m) m = a[i + c]; return m',
    ],
    [
      'an extreme of several keys, of which one is NaN',
      'let m = 0; for (let i = 0; i < n; i++) { const v = 0 / (~i & 1); if (v > m) m = v; if (i > m) m = i } return m',
    ],
    [
      'two extremes, with else',
      'let low = 5, high = 5; for (const v of b) if (v < low) low = v; else if (v > high) high = v; return [low, high]',
    ],
    ['the value of the turn before', 'let p = 9; for (let i = 0; i < n; i++) { b[i] = a[i] - p; p = a[i] } return p'],
    ['a delay line', 'let p = 1, q = 2; for (let i = 0; i < n; i++) { b[i] = p * q; q = p; p = a[i] } return [p, q]'],
    [
      'a counter that goes round',
      'let k = 1; for (let i = 0; i < n; i++) { b[i] = a[k]; if (++k === 7) k = 0 } return k',
    ],
    ['subscripts that divide', 'for (let p = 3; p < n; p += 4) { b[p >> 2] = a[p]; b[100 + (p + 1) / 2] = p }'],
    [
      'a total that only the leaving turn reads',
      'let t = 0; for (let i = 0; i < n; i++) { if (i > 50 && a[i] === 80) return t; t += a[i] }',
    ],
    [
      'a value that only the leaving turn reads',
      'let v; for (let i = 0; i < n; i++) { if (i > 50 && a[i] === 80) throw v; v = a[i] }',
    ],
    ['the first of two zeros', 'let m = -1; for (let i = 0; i < n; i++) if (a[i] * 0 > m) m = a[i] * 0; return m'],
    ['a last value', 'var v; for (let i = 0; i < n; i++) b[i] = v = a[i] > 0; return v'],
    ['a search', 'for (let i = 0; i < n; i++) if (i > 50 && a[i] === 80) return { i }'],
    ['a check that throws', 'for (let i = 0; i < n; i++) { if (i === 150) throw new Error("at " + i); b[i] = i }'],
    ['a filter in place', 'let k = 0; for (let i = 0; i < n; i++) if (a[i] > 0) a[k++] = a[i]; return k'],
    ['a scratch object', 'const p = { x: 0 }; for (let i = 0; i < n; i++) { p.x = a[i]; b[i] = p.x * 2 } return p'],
    [
      'a scratch array',
      'const t = new Uint8Array(2); for (let i = 0; i < n; i++) { t[1] = a[i]; b[i] = t[1] } return t',
    ],
    ['planes', 'const planes = [a, b]; for (let i = 0; i < n; i++) for (let c = 0; c < 2; c++) planes[c][i] = i + c'],
    ['a mode', 'const mode = "up"; for (let i = 0; i < n; i++) b[i] = mode === "up" ? i : String(i)'],
    [
      'exact functions of what no turn changes',
      'for (let i = 0; i < n; i++) b[i] = a[i] * Math.exp(n / 77) + a[i] ** 2',
    ],
    [
      'a callback, by call',
      'const f = function (i) { this.b[i] = n - i }, o = { b }; for (let i = 0; i < n; i++) f.call(o, i)',
    ],
    [
      'bigints',
      'const c = new BigInt64Array(n); for (let i = 0; i < n; i++) c[i] = (BigInt(a[i]) << 60n) ^ 5n; return c',
    ],
    [
      'a local array',
      'for (let i = 0; i < n; i++) { const t = new Int8Array(4); t[i & 3] = a[i] * 9; b[i] = t[a[i] & 3] }',
    ],
    [
      'a callback that assigns variables from outside',
      'let t = 0, last; const add = (v) => { t += v; last = v }; for (let i = 0; i < n; i++) add(a[i]); return [t, last]',
    ],
    [
      'a subscript with clamps that no turn meets',
      'const at = (x) => { if (typeof x !== "number") throw 1; return x < 0 ? 0 : Math.min(x, n - 1) }; for (let i = 0; i < n; i++) b[at(i)] = i',
    ],
    ['a mode that is a large number', 'for (let i = 0; i < n; i++) b[i] = n === 200 ? i : parseInt(i)'],
    [
      'with a table that its function makes on first use',
      'let table; const k = 3, g = (v) => v * k, f = () => { table ??= a.slice(); for (let i = 0; i < n; i++) b[i] = g(table[i]) }; f()',
    ],
    ['a helper that reads the counter', 'var i, f = () => a[i]; for (i = 0; i < n; i++) b[i] = f()'],
    [
      'a helper that moves the counter',
      'let p = 0, k = 0; function next() { return a[p++] } while (p < n && k < n) b[k++] = next() - next(); return p',
    ],
    [
      'a helper that calls the function of the loop',
      'let t = 0; function f(d) { t++; if (d) for (let i = 0; i < n; i++) { f(0); b[i] = t } } f(1)',
    ],
    [
      'a bound method of a writer, whose others have its position too',
      `const writer = ((p) => ({ one(v) { b[p++] = v }, two(v) { b[p++] = b[p++] = v }, where: () => p }))(3), name = 'one';
      const write = writer[name].bind(writer); for (let i = 0; i < n; i++) write(a[i]); return writer.where()`,
    ],
    [
      'a function with an outside value, where another sees the counter',
      'var i, k = 2, o = { f: (v) => v * k, where: () => i }; for (i = 0; i < n; i++) b[i] = o.f(i); return o.where()',
    ],
    [
      'objects in variables that a second loop has too',
      `function twice() { for (var i = 0; i < n; i++) { var p = { x: a[i] }; b[i] += p.x } for (i = 0; i < 9; i++) { p = [i]; b[i] = p[0] } }
      twice()`,
    ],
    ['map', 'return a.map((v, i) => v * n + i)'],
    ['reduce', 'return Math.sqrt(b.reduce((t, v) => t + v * v, 0) / n)'],
    ['reduce, to 0 and without an initial value', 'return a.reduce((t, v) => t & v)'],
    ['forEach', 'let t = 0; a.forEach((v) => { t += v }); return t'],
    ['for…of', 'let t = 0; for (const v of b) t |= v; return t'],
    [
      'labels, as the body of an if',
      'if (n) l: for (let i = 0; i < n; i++) { if (a[i] < 0) continue l; b[i] = 1 } else b[0] = 9',
    ],
    [
      'an inner loop past the limit on turns',
      'for (let i = 0; i < 20; i++) { let k = 0; for (let j = 0; j < n * (i ? 1 : 1e5); j++) k ^= j; b[i] = k }',
    ],
  ])('%s', (_, body) => {
    expect(run(body)[0]).toMatchObject({ taken: 1, reason: undefined });
  });

  test.each(['Int8', 'Uint16', 'Int32', 'Uint32', 'Float32', 'Float64'])("a DataView's %s, in both orders", (type) => {
    const body = `const view = new DataView(new ArrayBuffer(17 * n + 1));
      for (let i = 0; i < n; i++) { view.set${type}(17 * i + 1, b[i] / 3, true); view.set${type}(17 * i + 9, a[i] * 999); }
      const read = new Float64Array(n);
      for (let i = 0; i <= n; i++) read[i] = view.get${type}(17 * i + 1, true) - view.get${type}(17 * i + 9);`;
    expect(run(`try { ${body} } catch (error) { return [error.message] }`).map(({ taken }) => taken)).toEqual([1, 1]);
    expect(run(`${body.replace('i <= n', 'i < n')} return [read, new Uint8Array(view.buffer)]`)).toHaveLength(2);
  });

  test.each(['UInt8', 'Int8', 'Int16LE', 'UInt16BE', 'UInt32LE', 'Int32BE', 'FloatLE', 'FloatBE', 'DoubleBE'])(
    "a Buffer's %s, up to a value that does not fit",
    (field) => {
      const body = `const buffer = Buffer.alloc(8 * n), read = new Float64Array(n); let end, problem;
        try { for (let i = 0; i < n; i++) end = buffer.write${field}(i === 150 ? 2 ** 32 : i / 1.5, 8 * i) } catch (error) { problem = error.message }
        for (let i = 0; i < n; i++) read[i] = buffer.read${field}(8 * i);
        return [buffer, read, end, problem]`;
      expect(run(body).map(({ taken }) => taken)).toEqual([1, 1]);
    },
  );

  test('in chunks, with its totals carried from one to the next', () => {
    const length = 2 ** 21 + 77;
    const body = `let t = 0.1, k = 0, m = 0, at; for (let i = 0; i < n; i++) { t += a[i] / 7; if (a[i] > 70) b[k++] = i; if (a[i] + i / n > m) { m = a[i] + i / n; at = i } }
      for (let i = n - 1; i > 0; i -= 2) a[i] = a[i - 1] + i;
      return [t, k, m, at, b[k - 1], b[k], a[1], a[n - 1], a[n - 2], a[n - 3]]`;
    const both = bothOf(`module.exports = (a, b, n) => { ${body} }`);
    const [wanted, got] = [both.plain, both.marked].map((fn) =>
      fn(ramp(Int32Array, length), new Int32Array(length), length),
    );
    expect([got, both.taken()]).toEqual([wanted, 2]);
  });

  test('with sums of integers along rows, which a reduction adds up', () => {
    const body = `let best = 0, at; for (let r = 0; r < n; r++) { let t = 3; for (let k = 0; k < 99; k++) t += a[r * 99 + k] * a[k];
      b[r] = t; if (t > best) { best = t; at = r } } return at`;
    const reduce = vi.spyOn(addon, 'reduce');
    const [{ taken }] = run(body, () => [ramp(Int8Array, 99 * N), new Int32Array(N), N]);
    expect([taken, reduce.mock.calls.length]).toEqual([1, 1]);
    reduce.mockRestore();
  });

  test('on arrays of another realm', () => {
    const context = createContext();
    const argsOf = () => [runInContext(`new Int16Array(${N}).fill(3)`, context), Buffer.alloc(N), N];
    expect(run('for (let i = 0; i < a.length; i++) b[i] = a[i] + i', argsOf)[0].taken).toBe(1);
  });
});

describe('runs as written', () => {
  test.each([
    ['for (let i = 2; i < n; i++) a[i] = a[i - 2] + 1', '`a[i - 2]` is written by an earlier turn'],
    [
      'for (let p = 0; p < n; p += 50) for (let x = 0; x < n / 8; x++) a[p + x] = a[p + 48 - x] + 1',
      '`a[p + 48 - x]` may be written by an earlier turn',
    ],
    [
      'for (let k = 0; k < n / 10; k++) for (let x = 0; x < n / 2; x++) b[x] += b[x + 1]',
      'may be written by an earlier turn',
    ],
    [
      'for (let k = 0; k < n / 10; k++) for (let x = 0; x < n / 2; x++) b[x] += b[k]',
      'may be written by an earlier turn',
    ],
    [
      'for (let y = 0; y < n / 25; y++) for (let x = 0; x < n / 8; x++) b[y * 25 + x] -= b[y * 25 + 2]',
      '`b[y * 25 + 2]` may be written by an earlier turn',
    ],
    [
      'for (let y = 0; y < n / 25; y++) { for (let x = 0; x < n / 8; x++) b[y * 25 + x]++; a[y] = b[y * 25 + 2] }',
      '`b[y * 25 + 2]` is the element that `b[y * 25 + x]` has just written',
    ],
    [
      'for (let i = 0; i < n; i++) { a[(i * 2 + 1) / 2 | 0] = 7; b[i] = a[Math.floor((i * 2 + (n - 200)) / 2)] }',
      'has just written',
    ],
    [
      'const c = a.subarray(0); for (let y = 0; y < n / 25; y++) { let t = 0; c[y * 25] += 4; for (let x = 0; x < n / 8; x++) { b[y * 25 + x] = t; t = a[y * 25 + x] } }',
      'has just written',
    ],
    // The parser has first tried the inner loop with its counter at 0, and then taken back that store.
    ...[
      ['for (let x = 0; x < n / 8; x++) b[y * 25 + x] -= b[y * 25]', 'may be written by an earlier turn'],
      [
        'for (let x = 0; x < n / 8; x++) { b[y * 25 + x]++; a[y * 25 + x] = b[y * 25] }',
        'may be written by an earlier turn',
      ],
      ['{ for (let x = 0; x < n / 8; x++) b[y * 25 + x]++; a[y] = b[y * 25] }', 'has just written'],
      ['{ for (let x = 0; x < 25; x++) b[y * 25 + x]++; a[y] = b[y * 25 + 9] }', 'has just written'],
    ].map(([turn, reason]) => [`for (let y = 0; y < n / 25; y++) ${turn}`, reason]),
    [
      'for (let y = 0; y < n / 25; y++) { for (let x = 0; x < n / 8; x++) a[y * 25 + x] = x; for (let x = 0; x < n / 8; x++) b[y * 25 + x] = y }',
      'are stored in different loops',
    ],
    ['for (let i = 0; i < n; i++) b[a[i]]++', 'the subscript of `b[a[i]]` does not step evenly'],
    ['let s = 0; for (let i = 0; i < n; i++) b[i] = s = s / 2 + a[i]', '`s` depends on an earlier turn'],
    ['for (let i = 0; i < n; i++) b[i] = Math.sin(a[i])', "which 'use lanewise approximate' allows"],
    ['for (let i = 0; i < n; i++) b[i] = parseInt(a[i])', '`parseInt` is a global'],
    ['const r = []; for (let i = 0; i < n; i++) r.push(a[i]); return r', '`r.push(a[i])` is nothing that lanes can do'],
    ['let i = 0; while (a[i] !== 80) i++; return i', 'does not show how often it turns'],
    ['for (let i = 0; i < n; i++) b[i] = i < 0 ? later : 1; let later', '`later` may have no value yet'],
    ['const f = () => { for (let i = 0; i < n; i++) b[i] = i < 0 ? later : 1 }; f(); let later', 'has no value yet'],
    ['for (let i = 0; i < n; i++) b[i] = i < 90 ? 1 : undeclared', '`undeclared` is a global'],
    ['const t = 0; for (let i = 0; i < n; i++) if (i > 90) t = 1', 'it assigns `t`, which is a constant'],
    ['var i, o = { f: () => a[i] }; for (i = 0; i < n; i++) b[i] = o.f()', '`o.f` may share `i` with the loop'],
    [
      'var i; eval("0"); const o = { f: () => a[i] }; for (i = 0; i < n; i++) b[i] = o.f()',
      '`o.f` may read a variable that the loop assigns',
    ],
    ['const all = arguments; for (; n > 0; n--) b[n] = all[2]', 'an entry of `arguments`'],
    [
      'const p = { x: 0 }, q = Object.create(p); for (let i = 0; i < n; i++) { p.x = i; b[i] = q.x }',
      '`q.x` is inherited',
    ],
    ['const p = Object.freeze({ x: 0 }); for (let i = 0; i < n; i++) p.x += a[i]; return p', 'is no plain property'],
    [
      'let before = null, last = null; for (let i = 0; i < n; i++) { before = last; last = a[i] } return before',
      '`before` is not always a number',
    ],
    ['let p = 0; for (let i = 0; i < n; i++) { b[i] = p; if (a[i] > 0) p = i }', '`p` depends on an earlier turn'],
    [
      'let low = 99, high = -99; for (const v of b) if (v < low) low = v; else if (v > high) high = v; return high',
      'depends on an earlier turn',
    ],
    ['for (let i = 0; i < n; i++) a[199] = a[i] + 1', '`a[i]` may be written by an earlier turn'],
    ['const k = 5; for (let i = 0; i < n; i++) b[i & -1] = i < n ? 1 : a[Number(k & 3n)]', 'it would throw'],
    [
      'let t = 0; const o = { f(d) { t++; if (d) for (let i = 0; i < n; i++) { o.f(0); b[i] = t } } }; o.f(1)',
      '`o.f` may share `t`',
    ],
    ['for (let i = 0; i < n; i++) b[Math.min(i, 150)] = i', 'does not step evenly'],
    ['for (let i = 0; i < n; i++) b[i] = typeof a[2 * i] === "number"', 'may not have one type'],
    [
      'const c = Buffer.alloc(n); c.readUInt8 = function readUInt8(offset = 0) { return Date.now() && offset }; for (let i = 0; i < n; i++) b[i] = c.readUInt8(i)',
      '`Date` is a global',
    ],
    [
      'let t = 0; const o = { add: () => t++, get: () => t }; for (let i = 0; i < n; i++) { o.add(); b[i] = o.get() }',
      '`o.get` may share `t`',
    ],
    [
      'const o = { get f() { Object.defineProperty(o, "f", { value: () => 2 }); return () => 1 } }, f = o.f.bind(o); for (let i = 0; i < n; i++) b[i] = f()',
      '`f` is a built-in function',
    ],
    [
      'let t = 0; const make = () => (v) => (t = t * 0 + v), f = make(), g = make(); for (let i = 0; i < n; i++) { g(i); f(1) } return t',
      '`f` may share `t`',
    ],
    ['for (let p = 0; p < n; p += 2) b[p >> 2] = a[p]', 'does not step evenly'],
    ['a.undefined = 5; for (let i = 0; i < n; i++) b[i] = a[a[2 * i]]', 'may be a property that is no element'],
    ['const c = new BigInt64Array(n); for (let i = 0; i < n; i++) c[i] = a[i]', 'bigint'],
    [
      'const c = a.subarray(99); a = a.subarray(0, 150); for (let i = 0; i < 70; i++) { a[i - 30] = i; c[i + 90] = 1 } return c',
      'overlaps another target',
    ],
  ])('%s', (body, reason) => {
    expect(run(body)[0]).toMatchObject({ taken: 0, reason: expect.stringContaining(reason) });
  });

  test("with a closure from an earlier call, which has that call's counter", () => {
    const body = `let old; function run() { let k = 0; const own = () => k, f = old ?? own; old = own; for (; k < n; k++) b[k] = f() + own() }
      run(); n--; run()`;
    expect(run(body)[0]).toMatchObject({ taken: 1, reason: expect.stringContaining('`f` may share `k`') });
  });

  test('within with, where it gets no guard', () => {
    const body =
      'const seen = []; with (new Proxy({}, { has: (_, key) => !seen.push(key) })) for (let i = 0; i < 3; i++) b[i] = 1; return seen';
    expect(run(body)).toEqual([]);
  });

  test('before super(), and takes private fields after it', () => {
    const around = `class A extends Object { #gain = 3; get #late() { return 2 }
      constructor(a, b, n) { for (let i = 0; i < n; i++) a[i] = i < 0 ? this.x : 1; super();
        for (let i = 0; i < n; i++) b[i] = this.#gain * i;
        for (let i = 0; i < n; i++) b[i] += this.#late; } }`;
    expect(run('new A(a, b, n)', usual, around).map(({ taken }) => taken)).toEqual([0, 1, 0]);
  });

  test.each(['abs', 'sqrt', 'min'])('while Math.%s is replaced, which then has just the calls of the loop', (name) => {
    const { marked, taken } = bothOf(
      `module.exports = (a, b, n) => { for (let i = 0; i < n; i++) b[i] = Math.${name}(a[i]) }`,
    );
    marked(...usual());
    const [args, real] = [usual(), Math[name]];
    let calls = 0;
    Math[name] = () => ++calls;
    marked(...args);
    Math[name] = real;
    expect([calls, args[1][N - 1], taken()]).toEqual([N, N, 1]);
    marked(...args);
    expect(taken()).toBe(2);
  });

  test('on an array whose buffer is gone', () => {
    const argsOf = () => {
      const args = usual();
      structuredClone(args[0].buffer, { transfer: [args[0].buffer] });
      return args;
    };
    const both = bothOf(
      'module.exports = (a, b, n) => { for (let i = 0; i < n; i++) a[i] = b[i] = a[i] ?? i; return b }',
    );
    expect(both.marked(...argsOf())).toEqual(both.plain(...argsOf()));
  });

  test('if the addon fails', () => {
    const spy = vi.spyOn(addon, 'runShort').mockImplementation(() => {
      throw new Error('broken');
    });
    const [site] = run('for (let i = 0; i < n; i++) a[i] += 1');
    spy.mockRestore();
    expect(site).toMatchObject({ taken: 0, reason: 'lanewise has failed: broken' });
  });
});

describe('goes straight to its arrays', () => {
  const argsOf = () => [ramp(Float32Array, 11_000), ramp(Float32Array, 11_000, 3), 1100];
  test.each([
    ['two that it also reads', 'for (let i = 0; i < n; i++) { a[i] += b[i]; b[i] -= a[i] }'],
    ['two that it swaps', 'for (let i = 0; i < n; i++) { const v = a[i]; a[i] = b[i]; b[i] = v }'],
    ['a row that gets a part of another', 'for (let i = 0; i < n; i++) a[3 * n + i] -= a[i] / 3'],
    ['a region', 'for (let y = 0; y < n / 100; y++) for (let x = 0; x < n / 20; x++) a[y * 90 + x] *= 3'],
    [
      'the halves of long rows, with factors that lie apart',
      `for (let p = 0; p < 10 * n; p += 2 * n)
        for (let x = 0; x < n; x++) { const v = a[p + n + x] * b[9 * x]; a[p + n + x] = a[p + x] - v; a[p + x] += v }`,
    ],
  ])('%s', (_, body) => {
    const { names } = workOf(() => run(body, argsOf));
    // WebAssembly would copy the gaps back too, and so stages such rows.
    expect(names.includes('update')).toBe(lanewise.runtime().tier !== 'wasm' || !body.includes(' x '));
  });

  test('but not one that a later turn overwrites', () => {
    const { names } = workOf(() => run('for (let i = 0; i < n; i++) { a[i] = a[i + 70]; b[i] += 1 }', argsOf));
    expect([names.includes('runShort'), names.includes('update')]).toEqual([true, false]);
  });
});

test('the values that a row shares are computed once, in each of several chunks', () => {
  const body = `for (let y = n - 1; y >= 0; y--) {
    let t = 0;
    for (let x = 0; x < n; x++) t += a[y * n + x];
    b[y] = t;
    for (let x = n - 1; x >= 0; x--) a[y * n + x] = a[y * n + x] * 3 - t;
    }
    let sum = 0;
    for (let y = 0; y < n; y++) { let t = 0; for (let x = 0; x < n; x++) t += a[y * n + x] / 7; for (let x = 0; x < n; x++) sum += a[y * n + x] / t }
    const digest = a.reduce((hash, v) => (31 * hash + v) | 0, 0);
    return [sum, digest]`;
  const both = bothOf(`module.exports = (a, b, n) => { ${body} }`);
  const [wanted, got] = [both.plain, both.marked].map((fn) => {
    const b = new Float64Array(1100);
    return [fn(ramp(Int16Array, 1100 ** 2), b, 1100), b];
  });
  expect(got).toEqual(wanted);
  expect(both.sites().filter(({ taken }) => taken > 0)).toHaveLength(2);
});

test('a long loop takes its totals and packs its items a tile at a time', () => {
  const body = `const c = new Int32Array(n); let sum = 0.1, kept = 0, last = -1;
    for (let i = 0; i < n; i++) { sum += b[i] / 3; if (a[i] > 70) { c[kept++] = i; last = a[i] + i } }
    return [c, sum, kept, last]`;
  lanewise.configure({ threads: 1 });
  const { names } = workOf(() => run(body, () => [ramp(Int16Array, 30_001), ramp(Float32Array, 30_001, 3), 30_001]));
  expect(names.filter((name) => name === 'addInOrder').length > 1).toBe(lanewise.runtime().tier !== 'wasm');
});

test('shared memory gets no store that the loop would not make', () => {
  const body = 'for (let i = 0; i < n; i++) { if (b[i] > 0) a[2 * i] = i }';
  const [evaluate, runShort, modify] = ['evaluate', 'runShort', 'modify'].map((name) => vi.spyOn(addon, name));
  const [{ taken }] = run(body, () => [new Int16Array(new SharedArrayBuffer(4 * N)), ramp(Float32Array), N]);
  // WebAssembly would copy the whole array back.
  const isNative = lanewise.runtime().tier !== 'wasm';
  expect([taken, modify.mock.calls.length, evaluate.mock.calls.length + runShort.mock.calls.length]).toEqual([
    Number(isNative),
    Number(isNative),
    0,
  ]);
  vi.restoreAllMocks();
});

test('an entry with the numbers of an earlier one still goes by its own arrays', () => {
  const both = bothOf('module.exports = (a, b, n, by) => { for (let i = 0; i < n; i++) b[i] = a[i] * by + 1 }');
  const entries = [
    [300, 0, N, 0.5],
    [0, 1, N, 0.5],
    [1, 0, N, 1.5],
    [300, 0, N - 7, 0.5],
    [300, 0, N, 2.5],
  ];
  for (const [from, to, length, by] of entries) {
    const [wanted, got] = [both.plain, both.marked].map((fn) => {
      const all = ramp(Float32Array, 600);
      fn(all.subarray(from, from + N), all.subarray(to, to + length), N, by);
      return all;
    });
    expect(got).toEqual(wanted);
  }
  expect(both.taken()).toBe(entries.length - 1);
});

describe('after entries that were all alike, one differs in', () => {
  const body = `module.exports = ({ a, b, m, by, isOn, key, keys }) => {
    for (let i = 0; i < 200; i++) { b[i] = a[i] * by + m[1] + (isOn === a[i] > 0); keys[i] ^= key }
  }`;
  const argsOf = (changes) => {
    const all = ramp(Float32Array, 600);
    const [a, b] = [all.subarray(0, N), all.subarray(N, 2 * N)];
    // As a double, this key would be a NaN, whose bits a copy may change.
    const args = { all, a, b, m: Int8Array.of(1, 2), by: 0.5, isOn: true, key: -12345n, keys: new BigInt64Array(N) };
    return { ...args, ...changes(args) };
  };

  test.each([
    ['nothing', () => ({})],
    ['a number', () => ({ by: -0 })],
    ['a boolean', () => ({ isOn: false })],
    ['a bigint', () => ({ key: -3n })],
    ['an element that is read once', () => ({ m: Int8Array.of(1, 9) })],
    ['a class', () => ({ a: ramp(Int32Array) })],
    ['a length', ({ a }) => ({ a: a.subarray(0, 150) })],
    ['an overlap', ({ all }) => ({ b: all.subarray(1, N + 1) })],
    ['two names for one array', ({ a }) => ({ b: a })],
    ['an array whose properties lie', ({ b }) => ({ b: Object.defineProperty(b, 'byteOffset', { value: 0 }) })],
  ])('%s', (_, changes) => {
    const both = bothOf(body);
    for (const own of [...Array(8).fill(() => ({})), changes, () => ({}), changes]) {
      const [wanted, got] = [argsOf(own), argsOf(own)];
      both.plain(wanted);
      both.marked(got);
      expect([got.all, got.keys]).toEqual([wanted.all, wanted.keys]);
    }
    expect(both.taken()).toBeGreaterThan(8);
  });
});

test('an entry whose bigints would throw runs as written, and the next does not', () => {
  const both = bothOf('module.exports = (a, k) => { for (let i = 0; i < 200; i++) if (a[i]) a[i] += a[k] / 3n }');
  for (const k of [400, 250, 400, 250]) {
    const a = new BigInt64Array(300).fill(9n, k < 300 ? 0 : 200);
    both.marked(a, k);
    expect(a[199]).toBe(k < 300 ? 12n : 0n);
    expect(both.sites()[0].reason).toBe(k < 300 ? undefined : 'it would throw for a value that no turn changes');
  }
});

test('a new closure compiles nothing, and a function of another text is read again', () => {
  const { marked, taken } = bothOf(`
    const each = (b, n, f) => { for (let i = 0; i < n; i++) b[i] = f(i) };
    module.exports = (b, gain, isOther) => each(b, b.length, isOther ? (i) => i - gain : (i) => i * gain);`);
  const b = new Float64Array(N);
  marked(b, 1.5);
  marked(b, 0.5);
  const prepare = vi.spyOn(addon, 'prepare');
  marked(b, 2.5);
  expect([b[10], prepare.mock.calls.length]).toEqual([25, 0]);
  marked(b, 2.5, true);
  expect([b[10], prepare.mock.calls.length, taken()]).toEqual([7.5, 1, 4]);
  prepare.mockRestore();
});

test('under the hook, the functions at the top of a file keep their text, and are still inlined', () => {
  const code = `let gain = 2; function twice(v) { return gain * v } const more = ({ v }) => twice(v) + 1;
    let moved = (v) => v + gain; moved = ((gain) => (v) => v + gain)(7);
    module.exports = [(a) => { for (let i = 0; i < a.length; i++) a[i] = moved(more({ v: i })) }, twice, more]`;
  const { plain, marked, taken } = bothOf(code, { isOfHook: true });
  const a = new Int32Array(N);
  marked[0](a);
  expect([a[10], taken(), `${marked.slice(1)}`]).toEqual([28, 1, `${plain.slice(1)}`]);
});

test('under the hook, so do methods and the functions within a wrapper, whose text still runs elsewhere', () => {
  const code = `(function (factory) { module.exports = [factory(3), factory] })(function (gain) {
    class Point { m(v) { return v * gain } static n(v) { return v + gain } }
    const object = { m(v) { return v - gain } }
    Point.prototype.n = (v) => v ^ gain
    const all = [Point.prototype.m, Point.n, object.m, Point.prototype.n], [f, g, h, k] = all
    return [(a) => { for (let i = 0; i < a.length; i++) a[i] = f(g(h(k(i)))); return a }, ...all]
  })`;
  const { plain, marked, taken } = bothOf(code, { isOfHook: true });
  const [[fill, ...functions], factory] = marked;
  const wanted = plain[0][0](new Int32Array(N));
  expect([fill(new Int32Array(N)), taken(), `${functions}`]).toEqual([wanted, 1, `${plain[0].slice(1)}`]);
  expect(new Function(`return ${factory}`)()(3)[0](new Int32Array(N))).toEqual(wanted);
});

test('a function that has no probe is never called to find out', () => {
  const { marked, sites } = bothOf('module.exports = (b, f) => { for (let i = 0; i < b.length; i++) b[i] = f(i) }');
  let calls = 0;
  const impostor = (x) => {
    calls++;
    if (typeof x === 'symbol' && x.description === 'lanewise') return () => [calls];
    return calls;
  };
  marked(new Int32Array(N), impostor);
  expect([calls, sites()[0].taken]).toEqual([N, 0]);
});

describe('under use lanewise approximate', () => {
  const code = `module.exports = (x, out) => { 'use lanewise approximate';
    let total = 0; for (let i = 0; i < x.length; i++) total += out[i] = Math.exp(x[i] / 9); return total }`;

  test('functions and sums are near, and the same on every tier', () => {
    const [{ plain, marked, taken }, { tier, tiers }] = [bothOf(code, { all: false }), lanewise.runtime()];
    const x = ramp(Float64Array, 5000);
    const totals = tiers.map((each) => {
      lanewise.configure({ tier: each });
      return marked(x, x.slice());
    });
    lanewise.configure({ tier });
    expect([new Set(totals).size, taken()]).toEqual([1, tiers.length]);
    expect(totals[0] / plain(x, x.slice())).toBeCloseTo(1, 12);
  });
});

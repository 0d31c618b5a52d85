// The form of a program, beyond what formulas use: loops, branches and tables on every engine.

import { configure } from 'lanewise';
import { beforeEach, describe, expect, test } from 'vitest';
import { addon } from './support/addon.mjs';
import { randomLoads } from './support/nests.mjs';
import { callFor, ElementType, ENGINES, encode, formOf, print, randomRegions, run } from './support/programs.mjs';
import { Random } from './support/random.mjs';
import { CLASSES, valuesIn } from './support/storing.mjs';
import { Memory } from './sweep/memory.mjs';
import { checkAccesses, checkStores } from './sweep/nests.mjs';

const { float64, int32 } = ElementType;
const [MALFORMED, TOO_MANY_TURNS] = [1, 2 ** 20];
const LENGTHS = [1, 7, 64, 131, 1500];

/** `(i, x) => { let v = x[i + 1] ?? 0, n = 0; while (v > 1 || v === 0) { v /= 2; n++; } return n; }` */
const halvings = (maxTurns) =>
  formOf({ outputs: [4], inputs: [], tables: 1, maxTurns, axes: 1 }, (op) => {
    const entry = op('readRun', 'f64', op('table', 'i32', 0), op.i32(1), op('coordinate', 'i32', 0), float64, 0, 1);
    const [v, n] = [op('variable', 'f64', entry), op('variable', 'i32', op.i32(0))];
    op('loop', 'm32');
    op('count', 'm32');
    const value = op('get', 'f64', v);
    const goes = op('or', 'm64', op('less', 'f64', op.f64(1), value), op('equal', 'f64', value, op.f64(0)));
    op('set', 'f64', v, op('select', 'f64', goes, op('multiply', 'f64', value, op.f64(0.5)), value));
    const count = op('get', 'i32', n);
    op('set', 'i32', n, op('select', 'i32', op('narrowMask', 'm64', goes), op('add', 'i32', count, op.i32(1)), count));
    op('again', 'm64', goes);
    op('store', 'i32', op('get', 'i32', n), 0, 0, int32);
  });

describe.each(ENGINES)('on $tier, with jit $jit', (engine) => {
  beforeEach(() => configure(engine));

  test('each item leaves a loop by itself, and one that does not exist never runs it', () => {
    for (const length of LENGTHS) {
      // Beyond the table, the loop would never end.
      const [x, out] = [
        Float64Array.from({ length: length + 1 }, (_, i) => 1 + ((i * i) % 500)),
        new Int32Array(length),
      ];
      expect(run(halvings(1000), out, [], { tables: [x] })).toBe(0);
      expect(out).toEqual(Int32Array.from(x.subarray(1), (v) => Math.ceil(Math.log2(v))));
    }
  });

  test.each([1, 200])('a loop may turn as often as its limit, but no more, over %i items', (length) => {
    const refusalWith = (limit) =>
      run(halvings(limit), new Int32Array(length), [], { tables: [new Float64Array(201).fill(2 ** 9)] });
    expect([refusalWith(10), refusalWith(9)]).toEqual([0, TOO_MANY_TURNS]);
  });

  test('random loops and branches give what their JavaScript does', () => {
    const random = new Random(21);
    for (let round = 0; round < 120; round++) {
      const { form, loop } = randomRegions(random);
      const x = Float64Array.from(
        { length: random.pick([5, 150]) },
        () => random.between(-99, 99) * random.pick([1 / 8, 1, 1e8]),
      );
      const out = new Float64Array(x.length);
      expect([run(form, out, [x]), out], `${loop}`).toEqual([0, x.map(loop)]);
    }
  });

  test.each(['int8', 'uint8', 'int16', 'uint16', 'int32', 'float32', 'float64', 'int64'])(
    'no read leaves a table of %s',
    (name) => {
      const random = new Random(22);
      const type = { float32: 'f32', float64: 'f64', int64: 'i64' }[name] ?? 'i32';
      const Out = { i32: Int32Array, f32: Float32Array, f64: Float64Array, i64: BigInt64Array }[type];
      for (const [size, stride] of [0, 1, 3, 100, 900].flatMap((each) =>
        [0, 1, 2, 3, 4, 6, 8].map((by) => [each, by]),
      )) {
        const form = formOf({ outputs: [Out.BYTES_PER_ELEMENT], inputs: [4], tables: 1 }, (op) => {
          const [table, offset, numbers] = [
            op('table', 'i32', 0),
            op('load', 'i32', 0, 0, int32),
            [ElementType[name], 0],
          ];
          const far = () => op('readFar', type, table, op('toFloat64', 'i32', offset), ...numbers);
          const near = () =>
            stride
              ? op('readRun', type, table, op.i32(0), offset, ...numbers, stride)
              : op('read', type, table, offset, ...numbers);
          op('store', type, stride === 0 && size === 100 ? far() : near(), 0, 0, type.endsWith('64') ? float64 : int32);
        });
        const table = new Memory(random).place(random.array(CLASSES[name], size));
        // Wild ones, and then runs: one that crosses the table's start, and one that ends with its last element.
        const last = Math.floor((size - 1) / (stride || 1));
        const offsets = Int32Array.from({ length: 384 }, (_, i) =>
          i >= 256
            ? last + i - 383
            : i >= 128
              ? i - 130
              : random.oneIn(4)
                ? random.word()
                : random.between(-2, size + 1),
        );
        const [out, entries] = [new Out(offsets.length), valuesIn(table, name)];
        expect(run(form, out, [offsets], { tables: [table] })).toBe(0);
        expect([...out]).toEqual(
          Array.from(offsets, (i) => entries[Math.imul(i, stride || 1)] ?? (type === 'i64' ? 0n : 0)),
        );
      }
    },
  );

  test.each(['int8', 'uint8', 'int16', 'uint16', 'int32', 'float32', 'float64', 'int64'])(
    'a close read of %s is right at any slope, and stays within its table',
    (name) => {
      const random = new Random(24);
      const type = { float32: 'f32', float64: 'f64', int64: 'i64' }[name] ?? 'i32';
      const Out = { i32: Int32Array, f32: Float32Array, f64: Float64Array, i64: BigInt64Array }[type];
      const form = formOf({ outputs: [Out.BYTES_PER_ELEMENT], inputs: [4], tables: 1 }, (op) => {
        const entry = op('read', type, op('table', 'i32', 0), op('load', 'i32', 0, 0, int32), ElementType[name], 0, 1);
        op('store', type, entry, 0, 0, type.endsWith('64') ? float64 : int32);
      });
      for (const size of [0, 5, 130, 700]) {
        const table = new Memory(random).place(random.array(CLASSES[name], size));
        for (const slope of [0, 0.3, 1, 2.1, 2.2, 4.2, 8.5, 9, -1, -2.1]) {
          // They pass both ends of the table, and a few stray.
          const start = slope < 0 ? size + 20 : slope === 0 ? size - 1 : -20;
          const indices = Int32Array.from({ length: 768 }, (_, i) =>
            random.oneIn(90) ? random.pick([random.word(), -1, 0, 2 ** 31]) : start + Math.floor(i * slope),
          );
          const [out, entries] = [new Out(indices.length), valuesIn(table, name)];
          expect(run(form, out, [indices], { tables: [table] })).toBe(0);
          expect([...out]).toEqual(Array.from(indices, (i) => entries[i] ?? (type === 'i64' ? 0n : 0)));
        }
      }
    },
  );

  test('accesses load what their strides say, within the box alone', () => {
    expect(checkAccesses(300)).toBe(300);
  });

  test('an access that would leave its table by one element is refused, with nothing written', () => {
    const random = new Random(26);
    for (let round = 0; round < 100; round++) {
      const { form, nest, table, wanted } = randomLoads(random);
      const [out, start] = [new Int32Array(wanted.length), 3 * form.axes + 1];
      const early = nest.with(start, nest[start] - 1);
      expect([
        run(form, out, [], { nest, tables: [table.subarray(1)] }),
        run(form, out, [], { nest: early, tables: [table] }),
        out.some(Boolean),
      ]).toEqual([MALFORMED, MALFORMED, false]);
    }
  });

  test('stores keep their order and their masks, and no item runs twice', () => {
    expect(checkStores(300)).toBe(300);
  });

  test('scalars and tables travel with the call', () => {
    const form = formOf({ outputs: [8], inputs: [], scalars: 1, tables: 1 }, (op) => {
      const index = op('truncToInt32', 'f64', op('scalar', 'f64', 0));
      const read = op('read', 'i32', op('table', 'i32', 0), index, ElementType.uint8, 0);
      op('store', 'f64', op('spread', 'f64', op('toFloat64', 'i32', read)), 0, 0, float64);
    });
    const [handle, out] = [addon.prepare(encode(form)), new Float64Array(70)];
    const readWith = (scalar, table) => {
      addon.evaluate(
        out.length,
        handle,
        ...callFor(form, out, [], { scalars: [scalar], tables: [Uint8Array.from(table)] }),
      );
      return [...new Set(out)];
    };
    expect([readWith(1, [5, 6]), readWith(0, [7, 8, 9]), readWith(1, [1])]).toEqual([[6], [7], [0]]);
  });

  test('a call that does not fit its program is refused, with nothing written', () => {
    const form = formOf({ outputs: [8], inputs: [8], scalars: 1 }, (op) =>
      op('store', 'f64', op('load', 'f64', 0, 0, float64), 0, 0, float64),
    );
    const [handle, x, out] = [addon.prepare(encode(form)), new Float64Array(99).fill(1), new Float64Array(99)];
    const call = (program, as, ...args) => addon.evaluate(99, program, ...callFor({ ...form, ...as }, out, ...args));
    const scalars = [1];
    expect([
      call(handle, { inputs: [4] }, [x], { scalars }),
      call(handle, {}, [], { scalars }),
      call(handle, {}, [x]),
      call(handle, {}, [x], { scalars, tables: [x] }),
    ]).toEqual([MALFORMED, MALFORMED, MALFORMED, MALFORMED]);
    expect(new Set(out)).toEqual(new Set([0]));
  });
});

test('the printer indents regions, and writes constants where they are used', () => {
  expect(print(halvings(9)).split('\n').slice(2, 9)).toEqual([
    'v2: f64 = readRun v0, 1, v1, float64 or 0, stride 1',
    'v3: f64 = variable v2',
    'v4: i32 = variable 0',
    'loop',
    '  count',
    '  v5: f64 = get v3',
    '  v6: m64 = less 1, v5',
  ]);
});

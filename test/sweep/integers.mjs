// Programs on integers against V8, on the tier that is set: random ones, and each idiom by itself on every pair of bytes.

import assert from 'node:assert/strict';
import lanewise from 'lanewise';
import { addon } from '../support/addon.mjs';
import {
  filledIdiom,
  IDIOMS,
  INTEGER_TYPES,
  randomIntegerProgram,
  randomScalar,
  randomTable,
} from '../support/integers.mjs';
import { Random } from '../support/random.mjs';
import { CLASSES, randomStoreOptions, stored } from '../support/storing.mjs';
import { Memory, sameBytes } from './memory.mjs';

const TYPES = [...INTEGER_TYPES, 'uint8', 'uint8', 'uint8clamped', 'uint8clamped', 'int16', 'float32', 'float64'];

export function demandSame(got, wanted, about) {
  const at = wanted.findIndex((value, i) => !Object.is(value, got[i]));
  assert.ok(at < 0 && got.length === wanted.length, `${got[at]} is not ${wanted[at]}, at ${at} of ${about}`);
}

/** Only sums that are the same in any order are checked. */
function checkSums(random, kernel, args, values, row, about) {
  if (
    !values.flat().every((value) => Number.isNaN(value) || (Number.isInteger(value * 4) && Math.abs(value) < 2 ** 36))
  )
    return;
  const totalsOf = (items) => values[0].map((_, i) => items.reduce((sum, item) => sum + item[i], 0));
  demandSame(
    [kernel.sum(...args)].flatMap((each) => (each.length ? [...each] : each)),
    totalsOf(values),
    `the sum, ${about}`,
  );
  const lengths = [16, 17, 24, 32, 50, 64, 100, 128, 300].filter((length) => values.length % length === 0);
  const components = row ?? random.pick([...lengths, values.length]);
  const rows = random.list(values.length / components, (i) =>
    totalsOf(values.slice(i * components, (i + 1) * components)),
  );
  demandSame(kernel.sum(...args, { components, axis: 1 }), rows.flat(), `rows of ${components}, ${about}`);
}

/** The scalar and the table of a program change from call to call. */
export function checkIntegers(seeds, first = 0) {
  const { jit, threads } = lanewise.runtime();
  for (let seed = first; seed < first + seeds; seed++) {
    const random = new Random(seed);
    const { text, options, gives, count, isIndexed, TableClass, callFor } = randomIntegerProgram(random);
    const type = gives === 'numbers' ? random.pick(TYPES) : undefined;
    const storing = type && random.oneIn(3) ? randomStoreOptions(random, type) : {};
    const [formula, uses, setTable] = new Function(
      `let table; return [${text}, () => [table], (t) => { table = t; }]`,
    )();
    const kernel = lanewise[isIndexed ? 'indexed' : 'vectorize'](formula, { ...options, ...storing, type, uses });
    for (let round = 0; round < 4; round++) {
      lanewise.configure({ jit: !random.oneIn(4), threads: 2 });
      addon.setThresholds(...random.pick([[], [], [0], [0, 0]]));
      const [memory, scalar] = [new Memory(random), randomScalar(random)];
      const { items, row, args: given, argsOf } = callFor(random.pick([random.between(1, 200), 96, 256, 600, 2400]));
      setTable(memory.place(randomTable(random, TableClass)));
      const values = random.list(items, (at) => [formula(...argsOf(at), scalar)].flat().map(Number));
      const args = [...given.map((arg) => memory.place(arg)), scalar];
      const classes = given.map((arg) => arg.constructor.name);
      const about = `seed ${seed}, call ${round}, s = ${scalar}, ${classes} to ${type} ${JSON.stringify(storing)}: ${text}`;
      if (gives === 'sum') checkSums(random, kernel, args, values, row, about);
      if (gives === 'boolean') demandSame(lanewise.unpackMask(kernel(...args)), values.flat(), about);
      if (type) {
        const out = memory.place(new CLASSES[type](items * count));
        demandSame(kernel(...args, { out }), stored(values.flat(), type, storing), about);
      }
      assert.ok(memory.isIntact, about);
    }
  }
  addon.setThresholds();
  lanewise.configure({ jit, threads });
  return 4 * seeds;
}

const EDGES_OF_16_BITS = [0, 1, 2, 127, 128, 255, 256, 16383, 16384, 32766, 32767].flatMap((edge) => [edge, ~edge]);

/** All pairs of bytes. For 16 bits, all pairs of 256 values, which are the edges and random ones. */
function pairsOf(random, Class) {
  const values = Class.BYTES_PER_ELEMENT === 1 ? Class.from({ length: 256 }, (_, i) => i) : random.array(Class, 256);
  if (Class.BYTES_PER_ELEMENT === 2) values.set(EDGES_OF_16_BITS);
  return [(i) => i >> 8, (i) => i & 255].map((place) => Class.from({ length: 2 ** 16 }, (_, i) => values[place(i)]));
}

/** Each idiom is stored as wide as its operands, and as one other type, since how much of it is kept decides its lanes. */
export function checkIdioms(type, idioms = IDIOMS) {
  const [random, Class] = [new Random(idioms.length), CLASSES[type]];
  const [a, b] = pairsOf(random, Class);
  for (const idiom of idioms) {
    const [s, table] = [randomScalar(random), randomTable(random, Class)];
    const body = filledIdiom(random, idiom, 'a', 'b');
    const loop = `for (let i = 0; i < out.length; i++) { const a = x[i], b = y[i]; out[i] = ${body}; }`;
    const values = new Float64Array(a.length);
    new Function('x', 'y', 's', 'table', 'out', loop)(a, b, s, table, values);
    const uses = new Function('table', 'return () => [table]')(table);
    for (const own of [type, random.pick(TYPES)]) {
      const got = lanewise.vectorize(`(a, b, s) => ${body}`, { type: own, uses })(a, b, s);
      const wanted = new CLASSES[own](values);
      if (!sameBytes(got, wanted)) demandSame(got, wanted, `all pairs of ${type}, s = ${s}, to ${own}: ${body}`);
    }
  }
  return idioms.length;
}

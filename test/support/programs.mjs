// Programs written by hand, which reach what the compiler of formulas never writes.

import { createRequire } from 'node:module';
import lanewise from 'lanewise';
import { addon } from './addon.mjs';

const require = createRequire(import.meta.url);
export const { encode } = require('../../dist/formula/form.js');
export const { print } = require('../../dist/formula/print.js');
export const { ElementType } = require('../../dist/host/enums.js');

/** Every way that this machine has of running a program. */
export const ENGINES = lanewise
  .runtime()
  .tiers.flatMap((tier) => (tier === 'scalar' ? [false] : [true, false]).map((jit) => ({ tier, jit })));

/** `write(op)` adds the instructions. `op(name, type, ...args)` gives the position of one, and `op.f64(1.5)` that of a constant. */
export function formOf(header, write) {
  const instructions = [];
  const op = (name, type, ...args) => instructions.push({ name, type, args }) - 1;
  op.f64 = (value) => op('constant', 'f64', ...new Uint32Array(Float64Array.of(value).buffer));
  op.i32 = (value) => op('constant', 'i32', value >>> 0, value >>> 0);
  write(op);
  return {
    scalars: 0,
    ownTables: [],
    tables: 0,
    maxTurns: 1000,
    axes: 0,
    counters: 0,
    accesses: [],
    ...header,
    instructions,
  };
}

/** The arguments of the addon's `evaluate`, after the program. `nest` has the words of native/formula/nest.h. */
export function callFor(form, out, inputs, { scalars = [], tables = [], nest } = {}) {
  const items = out.byteLength / form.outputs[0];
  const columns = [out, ...inputs].flatMap((array, i) => [array, [...form.outputs, ...form.inputs][i]]);
  return [
    1,
    inputs.length,
    tables.length,
    1,
    Float64Array.of(...scalars, ...(nest ?? (form.axes === 1 ? [items, 0, items] : []))),
    ...columns,
    ...tables.flatMap((table) => [table, 1]),
  ];
}

/** Gives the addon's refusal, or 0. */
export function run(form, out, inputs, extras) {
  return addon.evaluate(
    out.byteLength / form.outputs[0],
    addon.prepare(encode(form)),
    ...callFor(form, out, inputs, extras),
  );
}

/**
 * Writes one random computation twice: as instructions, in which a mask says which lanes are active, and as JavaScript
 * for a single item. An expression is its position and its text.
 */
class Twins {
  variables = [];
  lines = [];

  constructor(random, op, values) {
    Object.assign(this, { random, op, values });
  }

  value(depth) {
    const { random, op } = this;
    if (depth === 0 || random.oneIn(4)) {
      if (random.oneIn(2) || this.variables.length === 0) return random.pick(this.values);
      const [variable, name] = random.pick(this.variables);
      return [op('get', 'f64', variable), name];
    }
    const [[a, left], [b, right]] = [this.value(depth - 1), this.value(depth - 1)];
    return random.pick([
      () => [op('add', 'f64', a, b), `(${left} + ${right})`],
      () => [op('subtract', 'f64', a, b), `(${left} - ${right})`],
      () => [op('multiply', 'f64', a, op.f64(0.75)), `(${left} * 0.75)`],
      () => [
        op('toFloat64', 'i32', op('xor', 'i32', op('toInt32', 'f64', a), op('toInt32', 'f64', b))),
        `(${left} ^ ${right})`,
      ],
      () => (random.oneIn(4) ? [op('remainder', 'f64', a, op.f64(7)), `(${left} % 7)`] : [a, left]),
    ])();
  }

  /** `active`, where a random test holds too. */
  test(active) {
    const [[a, left], [b, right]] = [this.value(1), this.value(1)];
    return [this.op('and', 'm64', active, this.op('less', 'f64', a, b)), `${left} < ${right}`];
  }

  declare([value, text]) {
    const variable = [this.op('variable', 'f64', value), `v${this.lines.length}`];
    this.lines.push(`let ${variable[1]} = ${text};`);
    return variable;
  }

  assign(active, [variable, name], [value, text]) {
    const { op } = this;
    op('set', 'f64', variable, op('select', 'f64', active, value, op('get', 'f64', variable)));
    this.lines.push(`${name} = ${text};`);
  }

  when(active, depth) {
    const [mask, text] = this.test(active);
    this.op('when', 'm64', mask);
    this.lines.push(`if (${text}) {`);
    this.block(mask, depth);
    this.op('end', 'm32');
    this.lines.push('}');
  }

  loop(outer, depth) {
    const { op } = this;
    const [turns, going] = [this.declare([op.f64(0), '0']), op('variable', 'm64', outer)];
    op('loop', 'm32');
    op('count', 'm32');
    this.lines.push('do {');
    const active = op('get', 'm64', going);
    this.block(active, depth);
    this.assign(active, turns, [op('add', 'f64', op('get', 'f64', turns[0]), op.f64(1)), `${turns[1]} + 1`]);
    const [mask, text] = this.test(op('and', 'm64', active, op('less', 'f64', op('get', 'f64', turns[0]), op.f64(4))));
    op('set', 'm64', going, mask);
    op('again', 'm64', mask);
    this.lines.push(`} while (${turns[1]} < 4 && ${text});`);
  }

  block(active, depth) {
    for (let count = this.random.between(1, 3); count > 0; count--) {
      const kind = depth === 0 ? 'assign' : this.random.pick(['assign', 'when', 'loop']);
      if (kind === 'assign') this.assign(active, this.random.pick(this.variables), this.value(2));
      else this[kind](active, depth - 1);
    }
  }
}

/** A program from doubles to doubles, with loops and branches, and the same as a function. */
export function randomRegions(random) {
  let twins;
  const form = formOf({ outputs: [8], inputs: [8] }, (op) => {
    const x = op('load', 'f64', 0, 0, ElementType.float64);
    const all = op('spread', 'm64', op('constant', 'm64', 2 ** 32 - 1, 2 ** 32 - 1));
    // Some programs have more values around their regions than there are registers.
    const values = random.list(random.pick([1, 3, 20, 40]), (i) => [
      op('multiply', 'f64', x, op.f64(i - 2.5)),
      `(x * ${i - 2.5})`,
    ]);
    twins = new Twins(random, op, [...values, [x, 'x'], [op.f64(3), '3']]);
    twins.variables = random.list(random.pick([1, 3, 18]), () => twins.declare(twins.value(1)));
    twins.block(all, 3);
    const terms = [...twins.variables.map(([variable, name]) => [op('get', 'f64', variable), name]), ...values];
    op(
      'store',
      'f64',
      terms.map(([term]) => term).reduce((a, b) => op('add', 'f64', a, b)),
      0,
      0,
      ElementType.float64,
    );
    twins.lines.push(`return ${terms.map(([, text]) => text).join(' + ')};`);
  });
  return { form, loop: new Function('x', twins.lines.join('\n')) };
}

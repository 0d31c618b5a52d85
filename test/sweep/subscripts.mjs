// Formulas of `indexed` whose subscripts are nearly linear, for odd scalars, beside V8. It throws at the first fault.

import assert from 'node:assert/strict';
import { inspect } from 'node:util';
import { indexed } from 'lanewise';
import { Random } from '../support/random.mjs';
import { randomScalars, randomWhole } from '../support/wholes.mjs';
import { Memory } from './memory.mjs';

const COUNTERS = ['x', 'x', 'y', '(y * n + x)', '(y * n + x)', '(x + base)', '(y * m + base)'];
const TYPES = [Uint8Array, Int16Array, Int32Array, Float32Array, Float64Array];

function randomFormula(random) {
  const partOf = (counters) => {
    const whole = randomWhole(random, counters, random.between(1, 3));
    return random.pick([`(a[${whole}] ?? 3)`, `(a[${whole}] ?? 3)`, `a[${whole}]`, whole, `1 / ${whole}`]);
  };
  const [first, second] = random.list(2, () => partOf(COUNTERS));
  const loop = `for (let j = ${random.pick([0, '-m'])}; j < ${random.pick(['m', 'n'])}; j++) t += ${partOf([...COUNTERS, 'j', '(x + j)', '(y * n + j)'])};`;
  return `([y, x], a, m, n, base) => { let t = ${first}; ${random.oneIn(3) ? loop : ''} return ${random.pick(['t', `t - ${second}`])}; }`;
}

export function checkSubscripts(seeds, first = 0) {
  for (let seed = first; seed < first + seeds; seed++) {
    const random = new Random(seed);
    const [text, Type] = [randomFormula(random), random.pick(TYPES)];
    const [kernel, plain] = [indexed(text), new Function(`return ${text}`)()];
    for (let call = 0; call < 5; call++) {
      const { m, n, base } = randomScalars(random);
      const [rows, width] = [random.pick([1, 5, 70]), random.pick([n, n, 1, 40])];
      const length = Math.max(0, rows * width + random.pick([0, 0, -1, 5000]));
      const a = new Memory(random).place(Type.from({ length }, () => random.below(100)));
      const wanted = Array.from({ length: rows * width }, (_, i) =>
        Number(plain([Math.floor(i / width), i % width], a, m, n, base)),
      );
      const about = `seed ${seed}, for ${inspect({ rows, width, length, m, n, base }, { breakLength: Infinity })}:\n${text}`;
      assert.deepEqual([...kernel([rows, width], a, m, n, base)], wanted, about);
    }
  }
}

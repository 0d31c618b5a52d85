// Small nests whose every statement reads and stores the same few elements, marked and not. Half must run as written, so
// these try the proof of independence far more often than whole functions do. It throws at the first fault.

import assert from 'node:assert/strict';
import { bothOf, demandNoFailure } from '../support/marked.mjs';
import { Random } from '../support/random.mjs';

const LENGTH = 1500;

/** `rows` and `columns` are the counters in scope. */
function randomElement(random, { rows, columns }) {
  const [y, x] = [random.pick(rows), columns.at(-1)];
  const column = () => random.pick([0, 0, 1, 'w - 1', 'w', y, ...(x ? [`${x} + 1`, `${x} - 1`, `w - 1 - ${x}`] : [])]);
  const own = x && `${y} * p + ${x}`;
  const others = [
    `${y} * p + ${column()}`,
    `${y} * p + ${column()}`,
    `(${y} ${random.pick('+-')} 1) * p + ${x ?? column()}`,
    random.pick([y, 0, x ?? 1, `${x ?? 0} * p + ${y}`]),
  ];
  return `${random.pick('aab')}[${own && !random.oneIn(3) ? own : random.pick(others)}]`;
}

function randomStatement(random, scope, depth) {
  const element = () => randomElement(random, scope);
  const operand = () => (random.oneIn(3) ? random.pick(['t', 'u', 3, ...scope.columns]) : element());
  const value = () => (random.oneIn(2) ? operand() : `${operand()} ${random.pick('+-^')} ${operand()}`);
  const inner = () => randomStatement(random, scope, depth - 1);
  const store = () => `${element()} ${random.pick(['=', '=', '+='])} ${value()};`;
  const assignment = () => `${random.pick(['t =', 'u =', 't +='])} ${value()};`;
  const apart = () => `c[${scope.columns.length > 0 ? 'y * p + x' : 'y'}] = ${value()};`;
  const branch = () =>
    `if (${random.pick([`${operand()} > 99`, `${scope.columns[0] ?? 'y'} ${random.pick('<>')} 0`])}) { ${inner()} }` +
    (random.oneIn(2) ? ` else { ${inner()} }` : '');
  const rare = () =>
    random.pick([
      `total += ${value()};`,
      `last = ${value()};`,
      `if (${operand()} > 99) c[kept++] = ${operand()};`,
      `if (${operand()} ${random.pick(['> 99) continue', '=== 7) break', '=== 7) return [y, total]'])};`,
    ]);
  return random.pick([store, store, store, assignment, apart, rare, depth > 0 ? branch : assignment])();
}

function randomNest(random) {
  const rows = random.oneIn(4) ? ['y', 'k'] : ['y'];
  const some = (columns, least, most) =>
    random.list(random.between(least, most), () => randomStatement(random, { rows, columns }, 1)).join(' ');
  const head = () =>
    random.pick([
      `for (let x = ${random.pick([0, 0, 0, 1, 'y'])}; x < ${random.pick(['w', 'w', 20, 3])}; x++)`,
      `for (let x = ${random.pick([0, 1])}; x < w; x++)`,
      `for (let x = ${random.pick(['w - 1', 19])}; x >= 0; x--)`,
    ]);
  const total = random.oneIn(4) ? `${head()} t += ${randomElement(random, { rows, columns: ['x'] })};` : '';
  const heads = rows.map(
    (row) =>
      `for (let ${row} = ${random.pick([`0; ${row} < h; ${row}++`, `1; ${row} < h; ${row}++`, `h - 1; ${row} >= 0; ${row}--`])})`,
  );
  const outer = (random.oneIn(2) ? heads : heads.reverse()).join(' ');
  const handed = random.oneIn(4) ? `u = ${randomElement(random, { rows, columns: ['x'] })};` : '';
  const turn = `${handed && 'c[y * p + x] = u;'} ${some(['x'], handed ? 0 : 1, 2)} ${handed}`;
  return `${outer} { let t = 1, u = 2; ${some([], 0, 1)} ${total} ${head()} { ${turn} } ${some([], 0, 1)} }`;
}

/** Gives how many of the nests have run whole on lanes. */
export function checkDependences(seeds, first = 0) {
  let taken = 0;
  for (let seed = first; seed < first + seeds; seed++) {
    const random = new Random(seed);
    const nest = randomNest(random);
    const { plain, marked, sites } = bothOf(`module.exports = (a, b, c, h, w, p) => {
      let total = 0, last = 0, kept = 0; ${nest} return [total, last, kept];
    };`);
    const values = Int16Array.from({ length: 3 * LENGTH }, () => random.below(200));
    for (let call = 0; call < 3; call++) {
      const [h, w, gap] = [random.pick([2, 5, 18]), random.pick([20, 33]), random.pick([0, 0, 1, 5])];
      const start = random.pick([LENGTH, LENGTH, undefined, 0, 1, w]);
      const [wanted, got] = [plain, marked].map((run) => {
        const all = values.slice();
        const [a, c] = [all.subarray(0, LENGTH), all.subarray(2 * LENGTH)];
        return [run(a, start === undefined ? a : all.subarray(start, start + LENGTH), c, h, w, w + gap), all];
      });
      const about = `seed ${seed}, with ${h} rows of ${w}, a gap of ${gap} and b at ${start}: ${nest}`;
      assert.deepEqual(got, wanted, about);
      demandNoFailure(sites(), about);
    }
    taken += Number(sites()[0].taken > 0);
  }
  return taken;
}

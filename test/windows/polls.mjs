// Generated code calls the interpreter and, through the spy, JavaScript. All its values must outlive that.

import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { configure, indexed, runtime } from 'lanewise';

const { countPolls } = createRequire(import.meta.url)('../../build/Release/lanewise.node');

const names = Array.from({ length: 12 }, (_, i) => `v${i}`);
// The remainder of fractions has no instruction.
const text = `(i, table, turns) => {
  let ${names.map((name, k) => `${name} = i + ${k}.5`)};
  for (let turn = 0; turn < turns; turn++) {
    ${names.map((name, k) => `${name} = ${names.at(k - 1)} / 2 + table[(turn + ${k}) & 7];`).join(' ')}
    v0 %= v5 + 0.1;
  }
  return ${names.join(' + ')};
}`;
const [kernel, formula] = [indexed(text), new Function(`return ${text}`)()];
const table = Float64Array.of(3, 1, 4, 1, 5, 9, 2, 6);

for (const tier of runtime().tiers) {
  configure({ tier, threads: 1 });
  const before = countPolls();
  for (let turns = 999; countPolls() < before + 2; turns *= 2) {
    assert.ok(turns < 2 ** 24, 'it never polls');
    assert.deepEqual(
      kernel(64, table, turns),
      Float64Array.from({ length: 64 }, (_, i) => formula(i, table, turns)),
    );
  }
  assert.equal(runtime().jit, tier !== 'scalar');
}
console.log(`${runtime().tiers}: values outlive ${countPolls()} polls`);

// With the address space capped, each allocation fails in turn: a result, the copy of an input, a thread's stack.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { bincount, bitwiseNot, configure, reverse, sort, sum } from 'lanewise';

// Starts again with thread stacks so large that none will fit, which leaves the rest of the room to Node.
// Its threads share one heap, since glibc would else reserve 64 MiB of that room for each, whenever it first allocates.
if (process.argv.length === 2) {
  const env = { ...process.env, MALLOC_ARENA_MAX: '1' };
  execFileSync('prlimit', [`--stack=${2 ** 29}:`, ...process.argv, 'again'], { stdio: 'inherit', env });
  process.exit();
}

const x = new Uint8Array(2 ** 29);
const usedBytes = 1024 * Number(readFileSync('/proc/self/status', 'utf8').match(/VmSize:\s*(\d+)/)[1]);
execFileSync('prlimit', [`--pid=${process.pid}`, `--as=${usedBytes + 2 ** 28}`]);

assert.throws(() => bitwiseNot(x), RangeError);
x[0] = 1;
assert.throws(() => reverse(x, { out: x }), { code: 'ERR_MEMORY_ALLOCATION_FAILED' });
assert.equal(x[0], 1);
const [few, counts] = [x.subarray(0, 9), new Uint32Array(x.buffer)];
const forGroups = { code: 'ERR_MEMORY_ALLOCATION_FAILED', message: /no memory for \d+ groups/ };
assert.throws(() => sum(few, { by: few, groups: 2 ** 30 }), forGroups);
assert.throws(() => bincount(few, { groups: counts.length, out: counts }), forGroups);
assert.equal(x[0], 1);

configure({ threads: 4 });
bitwiseNot(x, { out: x });
assert.deepEqual([x[0], x.at(-1)], [254, 255]);
counts[5] = 3;
assert.equal(sort(counts, { out: counts })[0], 3);
console.log('survived');

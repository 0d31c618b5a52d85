// Checks one trial in each way that a result can be delivered.
//
// A trial is { args, options } and its expected result: `expected` (an array, planes, a number or a boolean),
// or `truth` for a mask. With `front`, `out` may be longer than the result, and with `needsOut` there is no fresh
// result. A trial may bring its own function as `call`, and `canonical(array)` where several bit patterns are one value.

import { inspect } from 'node:util';
import { bytesOf, isArray, isBitmask, toBitmask } from '../support/arrays.mjs';
import { Memory, sameBytes } from './memory.mjs';

function demand(condition, problem) {
  if (!condition) throw new Error(problem);
}

/** The typed arrays within an argument or a result. */
function arraysIn(value) {
  if (isArray(value)) return [value];
  if (isBitmask(value)) return [value.bits];
  return isArray(value?.[0]) ? value : [];
}

function demandSame(actual, expected, what, canonical = (array) => array) {
  const [got, wanted] = [actual, expected].map((value) => arraysIn(value).map(canonical));
  if (wanted.length === 0) return demand(Object.is(actual, expected), `${what} is wrong`);
  demand(actual.offset === expected.offset && actual.length === expected.length, `${what} has the wrong extent`);
  for (const [i, array] of wanted.entries()) {
    demand(got[i].constructor === array.constructor, `${what} is a ${got[i].constructor.name}`);
    if (sameBytes(got[i], array)) continue;
    const bytes = bytesOf(got[i]);
    throw new Error(`${what} differs at byte ${bytesOf(array).findIndex((byte, at) => byte !== bytes[at])}`);
  }
}

/** Noise in the shape of `out`. A mask gets bytes, or bits at any offset. */
function makeOut(random, { expected, truth, front }) {
  const noiseLike = (array, extra = 0) => random.array(array.constructor, array.length + extra);
  if (Array.isArray(expected)) return expected.map((plane) => noiseLike(plane));
  if (!truth) return noiseLike(expected, front ? random.pick([0, 1, 100]) : 0);
  if (random.oneIn(3)) return noiseLike(truth);
  const offset = random.oneIn(3) ? 0 : random.below(80);
  return { bits: random.array(Uint8Array, Math.ceil((offset + truth.length) / 8)), offset, length: truth.length };
}

/** What `out` must hold after the call, from what it holds now. */
function filled(out, { expected, truth, front }) {
  if (truth) return isBitmask(out) ? toBitmask(truth, out.offset, out.bits.slice()) : Uint8Array.from(truth);
  if (!front) return expected;
  // In Node 22, `slice` of a resizable buffer quiets NaNs.
  const whole = new out.constructor(bytesOf(out).slice().buffer);
  bytesOf(whole).set(bytesOf(expected));
  return whole;
}

/** Moves one input and one output into the same memory: exactly, or shifted by a few elements. */
function share(random, memory, args, out) {
  const slotsOf = (holder, key) => {
    const value = holder[key];
    if (isArray(value)) return [[holder, key]];
    return isBitmask(value) ? [[value, 'bits']] : arraysIn(value).map((_, plane) => [value, plane]);
  };
  const inputs = args.flatMap((_, position) => slotsOf(args, position));
  if (inputs.length === 0) return;
  const slots = [random.pick(slotsOf(out, 0)), random.pick(inputs)];
  const arrays = slots.map(([holder, key]) => holder[key]);
  const isExact = random.oneIn(2);
  const starts = arrays.map((array) => (isExact ? 0 : array.BYTES_PER_ELEMENT * random.below(10)));
  const bytes = memory.reserve(
    8 * Math.ceil(Math.max(...arrays.map((array, i) => starts[i] + array.byteLength)) / 8),
    8,
  );
  for (const [i, [holder, key]] of slots.entries()) holder[key] = Memory.copyInto(bytes, starts[i], arrays[i]);
}

const deliveries = {
  fresh(call, trial, args) {
    const result = call(args, trial.options);
    demandSame(result, trial.truth ? toBitmask(trial.truth) : trial.expected, 'the result', trial.canonical);
    for (const array of arraysIn(result))
      demand(array.buffer.byteLength === array.byteLength, 'the result shares its buffer');
  },

  out(call, trial, args, random, memory, overlaps = false) {
    const holder = [memory.place(makeOut(random, trial))];
    if (overlaps) share(random, memory, args, holder);
    const [out] = holder;
    const wanted = filled(out, trial);
    const result = call(args, { ...trial.options, out });
    demandSame(out, wanted, 'out', trial.canonical);
    if (!trial.front) return demand(result === out, 'out was not returned');
    demand(result.buffer === out.buffer && result.byteOffset === out.byteOffset, 'the result is no view of out');
    demandSame(result, trial.expected, 'the result');
  },

  overlapping(call, trial, args, random, memory) {
    deliveries.out(call, trial, args, random, memory, true);
  },
};

export function checkTrial(fn, trial, random) {
  const call = (args, options) => (trial.call ?? fn)(...args, options);
  const { takesOut = trial.truth || typeof trial.expected === 'object' } = trial;
  for (const name of takesOut ? Object.keys(deliveries).slice(trial.needsOut ? 1 : 0) : ['fresh']) {
    const memory = new Memory(random);
    const args = trial.args.map((argument) => memory.place(argument));
    try {
      deliveries[name](call, trial, args, random, memory);
      demand(memory.isIntact, 'it wrote outside its views');
      if (name !== 'overlapping')
        for (const [i, argument] of args.entries()) demandSame(argument, trial.args[i], `input ${i}`);
    } catch (cause) {
      throw new Error(
        `${name} result, offsets ${memory.offsets}, ${trial.about ?? `options ${inspect(trial.options)}`}: ${cause.message}`,
        { cause },
      );
    }
  }
}

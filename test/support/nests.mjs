// Random programs with axes, counters, accesses and stores, written by hand and once more as plain loops.

import { ElementType, formOf } from './programs.mjs';
import { CLASSES } from './storing.mjs';

const LANES = { uint8: 'i32', int16: 'i32', int32: 'i32', float32: 'f32', float64: 'f64' };

/** `lanes` as an int32. Every element is a small whole number. */
const asInteger = (op, type, lanes) => (type === 'i32' ? lanes : op('truncToInt32', type, lanes));
const asLanes = (op, type, integer) =>
  type === 'i32' ? integer : op(type === 'f32' ? 'toFloat32' : 'toFloat64', 'i32', integer);

function randomBox(random) {
  const sizes = random.pick([[5], [200], [3, 7], [9, 37], [4, 64], [3, 1, 70], [2, 3, 40]]);
  const margin = (size) => (size > 2 ? random.below(2) : 0);
  return { sizes, first: sizes.map(margin), end: sizes.map((size) => size - margin(size)) };
}

/** Calls `visit(position, at)` for each item of the box, in order. */
function forEachItem({ sizes, first, end }, visit) {
  const at = sizes.map(() => 0);
  for (let position = 0; position < sizes.reduce((a, b) => a * b); position++) {
    if (at.every((index, axis) => index >= first[axis] && index < end[axis])) visit(position, at);
    for (let axis = sizes.length - 1; axis >= 0 && ++at[axis] === sizes[axis]; axis--) at[axis] = 0;
  }
}

/** An access of `step` elements an item, whose least element in the box is 0. Its `length` is just enough. */
function accessOf(box, turns, name, table, { step, strides, turnStride, items = 1 }) {
  const all = [...strides, step];
  const ends = [
    ...all.map((stride, axis) => [box.first[axis], box.end[axis] - 1].map((at) => stride * at)),
    [0, turnStride * (turns - 1)],
  ];
  const start = -ends.reduce((sum, pair) => sum + Math.min(...pair), 0);
  const width = CLASSES[name].BYTES_PER_ELEMENT;
  return {
    header: { table, itemBytes: step * width, counters: turnStride === 0 ? 0 : 1 },
    words: [start, ...strides, turnStride].map((elements) => elements * width),
    length: start + ends.reduce((sum, pair) => sum + Math.max(...pair), 0) + items * Math.max(1, step),
    indexOf: (at, turn) => start + turn * turnStride + all.reduce((sum, stride, axis) => sum + stride * at[axis], 0),
    numbers: (number, element = 0) => [number, element * width, ElementType[name]],
  };
}

const nestOf = ({ sizes, first, end }, turns, accesses) => [
  ...sizes.flatMap((size, axis) => [size, first[axis], end[axis]]),
  turns,
  ...accesses.flatMap(({ words }) => words),
];

/** Sums an access over a counted loop that an item may leave early, and adds the item's indices. Items outside the box keep -1. */
export function randomLoads(random) {
  const [box, turns, name] = [randomBox(random), random.pick([1, 2, 5]), random.pick(Object.keys(LANES))];
  const type = LANES[name];
  const step = random.pick(type === 'i32' && name !== 'int32' ? [0, 1, 1] : [0, 1, 1, 2, 3, 8]);
  const strides = box.sizes.slice(1).map(() => random.pick([0, 1, 50, -90, 300]));
  const access = accessOf(box, turns, name, 0, { step, strides, turnStride: random.pick([0, 1, -3, 40]), items: 2 });
  const [element, limit] = [2 * Math.max(1, step) - 1, random.pick([Infinity, 20])];
  const header = {
    outputs: [4],
    inputs: [],
    tables: 1,
    axes: box.sizes.length,
    counters: 1,
    accesses: [access.header],
  };
  const form = formOf(header, (op) => {
    const indices = box.sizes.map((_, axis) => op('coordinate', 'i32', axis)).reduce((a, b) => op('add', 'i32', a, b));
    const always = op('spread', 'm32', op('constant', 'm32', -1, -1));
    const [total, going] = [op('variable', 'i32', op.i32(0)), op('variable', 'm32', always)];
    op('loop', 'm32', 1);
    const [before, active] = [op('get', 'i32', total), op('get', 'm32', going)];
    const entry = asInteger(op, type, op('loadAccess', type, ...access.numbers(0, element)));
    const after = op('select', 'i32', active, op('add', 'i32', before, entry), before);
    op('set', 'i32', total, after);
    const goesOn = limit === Infinity ? always : op('and', 'm32', active, op('less', 'i32', after, op.i32(limit)));
    op('set', 'm32', going, goesOn);
    op('again', 'm32', goesOn);
    op('store', 'i32', op('add', 'i32', op('get', 'i32', total), indices), 0, 0, ElementType.int32);
  });
  const table = CLASSES[name].from({ length: access.length }, () => random.below(12));
  const wanted = new Int32Array(box.sizes.reduce((a, b) => a * b)).fill(-1);
  forEachItem(box, (position, at) => {
    let total = 0;
    for (let turn = 0; turn < turns && total < limit; turn++) total += table[access.indexOf(at, turn) + element];
    wanted[position] = total + at.reduce((a, b) => a + b);
  });
  return { form, nest: nestOf(box, turns, [access]), table, wanted };
}

/**
 * In each turn, an item adds to its element of one target if that is odd, and then reads it back. Then it stores what it
 * read last to a second target, at an index of its own that may lie outside. Running an item twice would show.
 */
export function randomStores(random) {
  const [box, turns] = [randomBox(random), random.pick([1, 3])];
  const names = [0, 1].map(() => random.pick(Object.keys(LANES)));
  const [type, otherType] = names.map((name) => LANES[name]);
  const step = type === 'i32' && names[0] !== 'int32' ? 1 : random.pick([1, 1, 3]);
  const count = box.sizes.reduce((a, b) => a * b);
  const strides = box.sizes.slice(1).map((_, axis) => step * box.sizes.slice(axis + 1).reduce((a, b) => a * b));
  const access = accessOf(box, turns, names[0], 0, { step, strides, turnStride: random.pick([0, step * count]) });
  const header = {
    outputs: [],
    inputs: [4],
    tables: 2,
    targets: 2,
    axes: box.sizes.length,
    counters: 1,
    accesses: [access.header],
  };
  const form = formOf(header, (op) => {
    const index = op('load', 'i32', 0, 0, ElementType.int32);
    const [always, last] = [op('spread', 'm32', op('constant', 'm32', -1, -1)), op('variable', 'i32', op.i32(0))];
    const load = () => asInteger(op, type, op('loadAccess', type, ...access.numbers(0)));
    op('loop', 'm32', 1);
    const before = load();
    const isOdd = op('equal', 'i32', op('and', 'i32', before, op.i32(1)), op.i32(1));
    op('storeAccess', type, asLanes(op, type, op('add', 'i32', before, op.i32(2))), isOdd, ...access.numbers(0));
    op('set', 'i32', last, op('add', 'i32', load(), before));
    op('again', 'm32', always);
    const [other, value] = [op('table', 'i32', 1), op('get', 'i32', last)];
    const isLarge = op('less', 'i32', op.i32(5), value);
    op('storeAt', otherType, other, index, asLanes(op, otherType, value), isLarge, ElementType[names[1]]);
    const back = asInteger(op, otherType, op('read', otherType, other, index, ElementType[names[1]], 0, 0));
    op(
      'storeAt',
      otherType,
      other,
      index,
      asLanes(op, otherType, op('add', 'i32', back, op.i32(1))),
      always,
      ElementType[names[1]],
    );
  });
  const targets = [access.length, random.pick([1, 3, count])].map((length, i) =>
    CLASSES[names[i]].from({ length }, () => random.below(12)),
  );
  const indices = Int32Array.from({ length: count }, (_, i) => count - 3 - i);
  const [first, second] = targets.map((target) => target.slice());
  forEachItem(box, (position, at) => {
    let last = 0;
    for (let turn = 0; turn < turns; turn++) {
      const [index, before] = [access.indexOf(at, turn), first[access.indexOf(at, turn)]];
      if (before & 1) first[index] = before + 2;
      last = first[index] + before;
    }
    if (last > 5) second[indices[position]] = last;
    second[indices[position]] += 1;
  });
  return { form, nest: nestOf(box, turns, [access]), indices, targets, wanted: [first, second] };
}

/** The arguments of the addon's `modify`, after the program. */
export const storesCallFor = (nest, indices, targets) => [
  1,
  0,
  2,
  1,
  Float64Array.from(nest),
  indices,
  4,
  ...targets.flatMap((target) => [target, 1]),
];

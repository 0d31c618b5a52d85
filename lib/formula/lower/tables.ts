// `table[k]`, which is undefined unless `k` is a whole number within the table.

import type { Graph, Lane, Node } from '../graph';
import type { Inside, Way } from '../interior/accesses';
import { bigOf } from './bigints';
import { type Loader, loadElement } from './elements';
import { numberOf, ofNumber, type Table, type Value } from './values';

const TOP_BIT = 2 ** 31;

/** A mask of where `number` is one of `0 … length - 1`. */
export function isPlaceIn(g: Graph, number: Node, length: Node): Node {
  const isWithin = g.op('and', g.op('lessOrEqual', 0, number), g.op('less', number, length));
  return g.op('and', isWithin, g.op('equal', g.op('trunc', number), number));
}

/** The index that a read takes, and a mask of where that lies outside. */
function locate(g: Graph, { isFar }: Table, length: Node, key: Value): [index: Node, isOutside: Node] {
  // A boolean names the key 'true' or 'false'.
  const given = key.kind === 'boolean' ? g.constant('float64', NaN) : numberOf(g, key);
  const number = key.tag ? g.op('select', g.op('equal', key.tag, 0), NaN, given) : given;
  if (isFar) return [number, g.not(isPlaceIn(g, number, length))];
  const index = key.index ?? g.op('toIndex', number);
  const unsigned = (lanes: Node): Node => g.op('xor', lanes, TOP_BIT);
  return [index, g.op('toInt64', g.not(g.op('less', unsigned(index), unsigned(g.op('toInt32', length)))))];
}

function readChecked(g: Graph, table: Table, index: Node, missing: Node): Value {
  const { name, kind, width } = table.type;
  const element = name === 'uint8clamped' ? 'uint8' : name;
  const entry = (lane: Lane, flag: boolean): Node =>
    g.numbered(table.isFar ? 'readFar' : 'read', lane, table.number, [index], { element, flag });

  if (kind === 'float') {
    const [number, orZero] = [true, false].map((flag) =>
      width === 8 ? entry('float64', flag) : g.op('toFloat64', entry('float32', flag)),
    );
    return { kind: 'number', number, missing, orZero: { kind: 'number', number: orZero } };
  }
  if (width === 8) {
    const orZero: Value = { kind: 'bigint', big: bigOf(g, entry('int64', false), name as 'int64'), types: [name] };
    return { ...orZero, missing, orZero };
  }
  const bits = entry('int32', false);
  const whole = g.op(name === 'uint32' ? 'unsignedToFloat64' : 'toFloat64', bits);
  const low = name === 'uint32' ? g.op('and', g.op('toInt64', bits), 0xffffffff) : g.op('toInt64', bits);
  return {
    kind: 'number',
    // A float32 holds any narrow integer, and NaN too.
    number: width < 4 ? g.op('toFloat64', entry('float32', true)) : g.op('select', missing, NaN, whole),
    missing,
    orZero: { kind: 'number', number: whole, big: bigOf(g, low, 'int64') },
    index: g.op('select', g.op('toInt32', missing), -1, bits),
  };
}

/** The same kinds of values as `read` gives, for an element that exists. */
function existing(g: Graph, entry: Value): Value {
  const missing = g.constant('int64', 0);
  return entry.kind === 'number'
    ? { ...ofNumber(entry.number), missing, orZero: entry }
    : { ...entry, missing, orZero: entry };
}

/** `loops` are those whose counters move the way. */
function loadThrough(
  g: Graph,
  { type }: Table,
  way: Way,
  { offset = 0, component = 0 }: Inside,
  loops: readonly Node[],
): Value {
  const loadOf: Loader = (lane, element, within = 0) =>
    g.numbered('loadAccess', lane, way.number, loops, { element, offset: offset + within, isShared: way.step === 0 });
  return loadElement(g, loadOf, type, Math.max(1, way.step), component);
}

/** `inside` says that the element exists. */
export function read(g: Graph, owner: Value, key: Value, inside?: Inside, loops: readonly Node[] = []): Value {
  const table = owner.table as Table;
  if (inside?.way) return existing(g, loadThrough(g, table, inside.way, inside, loops));
  const checked = readChecked(g, table, ...locate(g, table, numberOf(g, owner), key));
  return inside ? existing(g, checked.orZero as Value) : checked;
}

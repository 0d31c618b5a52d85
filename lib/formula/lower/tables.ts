// `table[k]`, which is undefined unless `k` is a whole number within the table.

import type { Stored } from '../../elements/stored';
import { ElementType } from '../../host/enums';
import type { Graph } from '../graph/graph';
import type { Node } from '../graph/node';
import type { Type } from '../graph/operations';
import type { Inside, Way } from '../interior/accesses';
import { type Loader, loadElement } from './elements';
import { SPLIT_READS } from './missing';
import { asNumber, numberOf, ofNumber, type Table, type Value } from './values';

/** A mask of where `number` is one of `0 … length - 1`. */
export function isPlaceIn(g: Graph, number: Node, length: Node): Node {
  const isWithin = g.op('and', g.op('lessOrEqual', 0, number), g.op('less', number, length));
  return g.op('and', isWithin, g.op('equal', g.op('trunc', number), number));
}

/** The number that a subscript names. A boolean names the key 'true' or 'false'. */
export function numberOfKey(g: Graph, key: Value): Node {
  const given = key.kind === 'boolean' ? g.constant('f64', NaN) : asNumber(g, key);
  return key.tag ? g.op('select', g.op('equal', key.tag, 0), NaN, given) : given;
}

/** A mask of where `index`, which is a double for a far table and else an int32, lies outside. */
function isOutside(g: Graph, { number }: Table, index: Node, length: Node): Node {
  if (index.type === 'f64') return g.not(isPlaceIn(g, index, length));
  return g.as(
    'm64',
    g.make('isOutside', 'm32', [g.make('table', 'table', [], [number]), index, g.op('toInt32', length)]),
  );
}

/** These are read as their bits. */
const isHalf = ({ kind, width }: Stored): boolean => kind === 'float' && width === 2;

function elementAt(g: Graph, { number, type, isFar }: Table, index: Node, lanes: Type, isNaNOutside: boolean): Node {
  const element = isHalf(type) ? ElementType.uint16 : ElementType[type.name === 'uint8clamped' ? 'uint8' : type.name];
  return g.make(
    isFar ? 'readFar' : 'read',
    lanes,
    [g.make('table', 'table', [], [number]), index],
    [element, Number(isNaNOutside)],
  );
}

/** The entry, or 0 outside the table. */
const entryOrZero = (g: Graph, table: Table, index: Node): Value =>
  loadElement(g, (lanes) => elementAt(g, table, index, lanes, false), table.type);

function readChecked(g: Graph, table: Table, index: Node, missing: Node): Value {
  const [{ kind, width }, orZero] = [table.type, entryOrZero(g, table, index)];
  if (orZero.kind !== 'number') return { ...orZero, missing, orZero };
  // A float32 holds any narrow integer, and NaN too.
  const number =
    width === 8
      ? elementAt(g, table, index, 'f64', true)
      : !isHalf(table.type) && (kind === 'float' || width < 4)
        ? g.op('toFloat64', elementAt(g, table, index, 'f32', true))
        : g.op('select', missing, NaN, orZero.number);
  if (kind !== 'float') SPLIT_READS.set(number, { missing, number: orZero.number });
  const asIndex = kind === 'float' ? undefined : g.op('select', missing, -1, elementAt(g, table, index, 'i32', false));
  return { kind: 'number', number, missing, orZero, index: asIndex };
}

/** The same kinds of values as `read` gives, for an element that exists. */
function existing(g: Graph, entry: Value): Value {
  const missing = g.truth(false);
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
  const loadOf: Loader = (lanes, element, within = 0) =>
    g.input('loadAccess', lanes, [way.number, offset + within, ElementType[element], way.itemBytes], {
      isShared: way.step === 0,
      loops,
    });
  return loadElement(g, loadOf, type, way.step, component);
}

/** `inside` says that the element exists. */
export function read(g: Graph, owner: Value, key: Value, inside?: Inside, loops: readonly Node[] = []): Value {
  const table = owner.table as Table;
  if (inside?.way) return existing(g, loadThrough(g, table, inside.way, inside, loops));
  const index = table.isFar ? numberOfKey(g, key) : (key.index ?? g.op('toIndex', numberOfKey(g, key)));
  if (inside) return existing(g, entryOrZero(g, table, index));
  return readChecked(g, table, index, isOutside(g, table, index, numberOf(g, owner)));
}

// The selected rows of some chunks of any one type, as a new chunk. The work is that of the rows and the chunks:
// no source is joined or scanned.

import type { Data, DataType, Dictionary, Union, Vector } from 'apache-arrow';
import { viewAs } from '../../elements/types';
import { rangeError } from '../../errors';
import { bitwiseOr } from '../../kernels/bitwise';
import { compare } from '../../kernels/compare';
import { expand, filter, nonzero } from '../../kernels/filter';
import { measureSpans, type Picks, type Spans, takeBits, takeItems, takeSpans } from '../../kernels/internal/columnar';
import { where } from '../../kernels/where';
import type { IntegerArray, TypedArray } from '../../types';
import { bothValid, positions, type Validity } from './bits';
import { build, nulls, type Parts, vectorOf } from './build';
import { bitsOf, isPadded, validityOf } from './chunks';
import { areShared, standInsFor } from './deltas';
import { renumber } from './dictionaries';
import { asUint32, byIndices, byPicks, NO_ROW, type Selection } from './selection';
import { childTypesOf, layoutOf, newOffsets, newValues, strideOf } from './types';
import { gatherViews } from './views';

type Sources = readonly Data[];

interface Merge {
  readonly parts: readonly Vector[];
  readonly dictionary: Vector;
  readonly tables?: Map<Vector, TypedArray>;
}

/** By dictionary id. Arrow wants the columns that share one to share the very same Vector. */
type Merges = Map<number, Merge>;

const valuesIn = (sources: Sources): TypedArray[] => sources.map((source) => source.values);

/** Arrow leaves out the children of a column that it makes up, and those of an empty table may be no chunks. */
function childrenAt(sources: Sources, index: number, type: DataType): Data[] {
  return sources.map(({ children }) => (children[index]?.length > 0 ? children[index] : nulls(type, 0)));
}

/** Whether the items of these lists are one buffer each, so that a list moves as a whole. */
function arePlain(type: DataType, items: Sources): boolean {
  return layoutOf(type) === 'fixed' && strideOf(type) > 0 && !items.some(validityOf);
}

function spansOf(type: DataType, sources: Sources, selection: Selection): Spans {
  const offsets = sources.map((source) => source.valueOffsets);
  const spans = measureSpans(offsets, selection.picks(), newOffsets(type, selection.length));
  if (spans.starts.BYTES_PER_ELEMENT === 4 && spans.total >= 2 ** 31)
    throw rangeError('lanewise/arrow', `the result needs offsets up to ${spans.total}, but ${type} has 32-bit ones`);
  return spans;
}

/** A pick for each item of some lists, which start at `starts` in their chunks and end at `ends` in the result. */
function itemsOf(chunks: Picks['chunks'], starts: Uint32Array, ends: Uint32Array): Picks {
  const rows = new Uint32Array(ends.at(-1) ?? 0);
  const itemChunks = typeof chunks === 'number' ? undefined : new Uint32Array(rows.length);
  for (let list = 0, item = 0; list < starts.length; list++) {
    const end = ends[list];
    itemChunks?.fill((chunks as Uint32Array)[list], item, end);
    for (let row = starts[list]; item < end; item++) rows[item] = row === NO_ROW ? row : row++;
  }
  return { chunks: itemChunks ?? chunks, rows };
}

function gatherLists(type: DataType, sources: Sources, selection: Selection, merges: Merges): Parts {
  const [itemType] = childTypesOf(type);
  const items = childrenAt(sources, 0, itemType);
  const spans = spansOf(type, sources, selection);
  const { chunks, starts, offsets, total } = spans;
  const child = arePlain(itemType, items)
    ? build(itemType, total, undefined, { values: takeSpans(valuesIn(items), spans, strideOf(itemType)) })
    : gather(itemType, items, byPicks(itemsOf(chunks, asUint32(starts), asUint32(offsets.subarray(1)))), merges);
  return { offsets, children: [child] };
}

function gatherFixedLists(type: DataType, sources: Sources, selection: Selection, merges: Merges): Parts {
  const [[itemType], size] = [childTypesOf(type), strideOf(type)];
  const items = childrenAt(sources, 0, itemType);
  if (size > 0 && arePlain(itemType, items)) {
    const values = selection.take(valuesIn(items), size * strideOf(itemType));
    return { children: [build(itemType, selection.length * size, undefined, { values })] };
  }
  const { chunks, rows } = selection.picks();
  const starts = rows.map((row) => (row === NO_ROW ? row : row * size));
  const picks = itemsOf(
    chunks,
    starts,
    rows.map((_, list) => (list + 1) * size),
  );
  const validity = selection.validity && compare(picks.rows, '!=', NO_ROW);
  return { children: [gather(itemType, items, byPicks(picks, validity), merges)] };
}

/** A null row belongs to the first child. */
function gatherTypeIds(type: Union, sources: Sources, selection: Selection): TypedArray {
  const typeIds = selection.take(
    sources.map((source) => source.typeIds),
    1,
  );
  return selection.validity ? where(selection.validity, typeIds, type.typeIds[0]) : typeIds;
}

/** Each child keeps just the rows that are used, in their new order. */
function gatherDenseUnion(type: Union, sources: Sources, selection: Selection, merges: Merges): Parts {
  const typeIds = gatherTypeIds(type, sources, selection);
  const oldOffsets = asUint32(
    selection.take(
      sources.map((source) => source.valueOffsets),
      1,
    ) as IntegerArray,
  );
  const chunks = sources.length > 1 ? selection.picks().chunks : 0;
  const offsets = new Uint32Array(selection.length);
  const children = childTypesOf(type).map((childType, i) => {
    const isOurs = compare(typeIds, '==', type.typeIds[i]);
    const picks = {
      chunks: typeof chunks === 'number' ? chunks : filter(chunks, isOurs),
      rows: filter(oldOffsets, isOurs),
    };
    const validity = selection.validity && takeBits([selection.validity], { chunks: 0, rows: nonzero(isOurs) });
    bitwiseOr(offsets, expand(positions(picks.rows.length), isOurs), { out: offsets });
    return gather(childType, childrenAt(sources, i, childType), byPicks(picks, validity), merges);
  });
  return { typeIds, offsets: viewAs<Int32Array>('Int32Array', offsets), children };
}

/** One dictionary stays as it is. Several become one that has each of their values once. */
function merge(type: Dictionary, parts: readonly Vector[], merges: Merges): Merge {
  if (parts.length === 1) return { parts, dictionary: parts[0] };
  const known = merges.get(type.id);
  if (known?.parts.length === parts.length && parts.every((part, i) => part === known.parts[i])) return known;
  const { firstRows, tables } = renumber(type, parts);
  const values = gather(
    type.dictionary,
    ...byIndices(
      parts.flatMap((part) => part.data),
      firstRows,
    ),
    merges,
  );
  const merged = { parts, dictionary: vectorOf([values]), tables };
  merges.set(type.id, merged);
  return merged;
}

function gatherDictionary(type: Dictionary, sources: Sources, selection: Selection, merges: Merges): Parts {
  const values = selection.take(valuesIn(sources), 1);
  const own = sources.map((source) => source.dictionary as Vector);
  if (areShared(own)) return { values, dictionary: own[0] };
  const picks = { chunks: selection.picks().chunks, rows: asUint32(values as IntegerArray) };
  const standIns = standInsFor(own, [picks]);
  const parts = [...new Set(standIns)];
  const filled = parts.filter((part) => part.length > 0);
  const { dictionary, tables } = merge(type, filled.length > 0 ? filled : parts.slice(0, 1), merges);
  if (!tables) return { values, dictionary };
  const empty = newValues(type, 0);
  const ownTables = standIns.map((part) => tables.get(part) ?? empty);
  return { values: takeItems(ownTables, picks, 1), dictionary };
}

function gatherParts(
  type: DataType,
  sources: Sources,
  selection: Selection,
  validity: Validity,
  merges: Merges,
): Parts {
  const fields = (): Data[] =>
    childTypesOf(type).map((child, i) => gather(child, childrenAt(sources, i, child), selection, merges));
  switch (layoutOf(type)) {
    case 'null':
      return {};
    case 'bits':
      return { values: selection.takeBits(sources.map(bitsOf)).bits };
    case 'fixed': {
      const [{ stride }] = sources;
      return { values: stride === 0 ? newValues(type, 0) : selection.take(valuesIn(sources), stride) };
    }
    case 'dictionary':
      return gatherDictionary(type as Dictionary, sources, selection, merges);
    case 'views':
      return gatherViews(sources, selection, validity);
    case 'bytes': {
      const spans = spansOf(type, sources, selection);
      return { offsets: spans.offsets, values: takeSpans(valuesIn(sources), spans, 1) };
    }
    case 'list':
      return gatherLists(type, sources, selection, merges);
    case 'fixedList':
      return gatherFixedLists(type, sources, selection, merges);
    case 'struct':
      return { children: fields() };
    case 'sparse':
      return { typeIds: gatherTypeIds(type as Union, sources, selection), children: fields() };
    case 'dense':
      return gatherDenseUnion(type as Union, sources, selection, merges);
  }
}

export function gather<T extends DataType>(
  type: T,
  sources: Sources,
  selection: Selection,
  merges: Merges = new Map(),
): Data<T> {
  if (sources.length === 0 || layoutOf(type) === 'null') return nulls(type, selection.length);
  const validities = sources.map(validityOf);
  const own = validities.some(Boolean) ? selection.takeBits(validities) : undefined;
  const validity = bothValid(own, selection.validity);
  // What a padded chunk holds under its nulls may not exist, and a union can only hand its nulls to its children.
  const isHollow = own && (sources.some(isPadded) || ['sparse', 'dense'].includes(layoutOf(type)));
  const parts = gatherParts(
    type,
    sources,
    isHollow ? byPicks(selection.picks(), validity) : selection,
    validity,
    merges,
  );
  return build(type, selection.length, validity, parts, selection.arena);
}

/** The chunk, with buffers as long as it is. */
export function unpadded<T extends DataType>(data: Data<T>): Data<T> {
  return isPadded(data) ? gather(data.type, [data], byPicks({ chunks: 0, rows: positions(data.length) })) : data;
}

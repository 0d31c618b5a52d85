// The selected rows of a chunk of any type.

import type { Data, DataType, Union } from 'apache-arrow';
import { viewAs } from '../element-types';
import { bitwiseOr } from '../kernels/bitwise';
import { compare } from '../kernels/compare';
import { expand, filter, nonzero } from '../kernels/filter';
import type { TypedArray } from '../types';
import { bothValid, positions, takeBits } from './bits';
import { bitsOf, build, childrenOf, layoutOf, nulls, type Parts, validityOf, valuesOf } from './data';
import { takeRanges } from './offsets';
import { byIndices, type Selection } from './selection';

/** The items of a list's child. `pick` gathers the lists' stretches of a buffer that runs alongside it. */
function gatherItems(child: Data, pick: <T extends TypedArray>(values: T, components: number) => T): Data {
  if (layoutOf(child.type) !== 'fixed' || validityOf(child) || child.stride === 0)
    return gather(child, byIndices(pick(positions(child.length), 1)));
  const values = pick(valuesOf(child), child.stride);
  return build(child.type, values.length / child.stride, undefined, { values });
}

/** Each child keeps just the rows that are used, in their new order. */
function gatherDenseUnion(data: Data<Union>, selection: Selection): Parts {
  const typeIds = selection.pick(data.typeIds.subarray(0, data.length), 1);
  const oldOffsets = selection.pick(viewAs<Uint32Array>('Uint32Array', data.valueOffsets.subarray(0, data.length)), 1);
  const offsets = new Uint32Array(selection.length);
  const children = data.children.map((child, i) => {
    const isOurs = compare(typeIds, '==', data.type.typeIds[i]);
    const rows = filter(oldOffsets, isOurs);
    bitwiseOr(offsets, expand(positions(rows.length), isOurs), { out: offsets });
    return gather(child, byIndices(rows, selection.validity && takeBits(selection.validity, nonzero(isOurs))));
  });
  return { typeIds, offsets: viewAs<Int32Array>('Int32Array', offsets), children };
}

function gatherParts(data: Data, selection: Selection): Parts {
  const { stride, dictionary, variadicBuffers } = data;
  switch (layoutOf(data.type)) {
    case 'null':
      return {};
    case 'bits':
      return { values: takeBits(bitsOf(data), selection.indices()).bits };
    case 'fixed':
    case 'dictionary':
    case 'views':
      return {
        values: stride === 0 ? valuesOf(data) : selection.pick(valuesOf(data), stride),
        dictionary,
        buffers: variadicBuffers,
      };
    case 'bytes': {
      const [offsets, pick] = takeRanges(data, selection.indices());
      return { offsets, values: pick(data.values) };
    }
    case 'list': {
      const [offsets, pick] = takeRanges(data, selection.indices());
      return { offsets, children: [gatherItems(data.children[0], pick)] };
    }
    case 'fixedList': {
      const [child] = childrenOf(data);
      return {
        children: [
          stride === 0
            ? child
            : gatherItems(child, (values, components) => selection.pick(values, components * stride)),
        ],
      };
    }
    case 'struct':
      return { children: childrenOf(data).map((child) => gather(child, selection)) };
    case 'sparse':
      return {
        typeIds: selection.pick(data.typeIds.subarray(0, data.length), 1),
        children: childrenOf(data).map((child) => gather(child, selection)),
      };
    case 'dense':
      return gatherDenseUnion(data as Data<Union>, selection);
  }
}

export function gather<T extends DataType>(data: Data<T>, selection: Selection): Data<T> {
  if (data.length === 0) return selection.length === 0 ? data : nulls(data.type, selection.length);
  const validity = validityOf(data);
  const kept = bothValid(validity && takeBits(validity, selection.indices()), selection.validity);
  return build(data.type, selection.length, kept, gatherParts(data, selection));
}

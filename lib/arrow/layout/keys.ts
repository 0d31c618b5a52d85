// A string for each row of a chunk, which two rows of one type share just if they hold the same value.

import type { Data, Dictionary, Union, Vector } from 'apache-arrow';
import { system } from '../../host/node/index';
import { bitAt } from './bits';
import { bitsOf, validityOf } from './chunks';
import { layoutOf } from './types';
import { LONGEST_INLINE_VIEW, VIEW_BYTES } from './views';

type Keys = (row: number) => string;

const joined = (keys: string[]): string => keys.map((key) => `${key.length}:${key}`).join('');
const keysBetween = (keys: Keys, start: number, end: number): string =>
  joined(Array.from({ length: Math.max(0, end - start) }, (_, i) => keys(start + i)));

function keysOfViews({ values, variadicBuffers }: Data): Keys {
  const views = new DataView(values.buffer, values.byteOffset, values.byteLength);
  const [inline, ...buffers] = [values, ...variadicBuffers].map(system.textReader);
  return (row) => {
    const word = (i: number): number => views.getUint32(row * VIEW_BYTES + 4 * i, true);
    const [textOf, start] =
      word(0) <= LONGEST_INLINE_VIEW ? [inline, row * VIEW_BYTES + 4] : [buffers[word(2)], word(3)];
    return textOf(start, start + word(0));
  };
}

function keysOfValues(data: Data): Keys {
  const { type, values, valueOffsets, typeIds, stride } = data;
  const children = data.children.map((child) => child && keysOf(child));
  const offsetAt = (row: number): number => Number(valueOffsets[row]);
  const layout = layoutOf(type);
  switch (layout) {
    case 'null':
      return () => '';
    case 'bits':
      return (row) => `${bitAt(bitsOf(data), row)}`;
    case 'fixed': {
      const [textOf, size] = [system.textReader(values), stride * values.BYTES_PER_ELEMENT];
      return (row) => textOf(row * size, (row + 1) * size);
    }
    case 'dictionary': {
      const dictionary = data.dictionary as Vector<Dictionary>;
      const all = dictionary.data.flatMap(allKeysOf);
      return (row) => all[Number(values[row])];
    }
    case 'bytes': {
      const textOf = system.textReader(values);
      return (row) => textOf(offsetAt(row), offsetAt(row + 1));
    }
    case 'views':
      return keysOfViews(data);
    case 'list':
      return (row) => keysBetween(children[0], offsetAt(row), offsetAt(row + 1));
    case 'fixedList':
      return (row) => keysBetween(children[0], row * stride, (row + 1) * stride);
    case 'struct':
      return (row) => joined(children.map((keys) => keys(row)));
    case 'sparse':
    case 'dense':
      return (row) => {
        const keys = children[(type as Union).typeIds.indexOf(typeIds[row])];
        return `${typeIds[row]}:${keys(layout === 'dense' ? offsetAt(row) : row)}`;
      };
  }
}

function keysOf(data: Data): Keys {
  const [validity, keys] = [validityOf(data), keysOfValues(data)];
  return (row) => (validity && !bitAt(validity, row) ? '' : `=${keys(row)}`);
}

export function allKeysOf(data: Data): string[] {
  const keys = keysOf(data);
  return Array.from({ length: data.length }, (_, row) => keys(row));
}

// What a value is, by a test that holds across realms and in every runtime.

/** `'Date'`, `'Map'` and so on, or the name that a class gives itself. */
export const kindOf = (value: unknown): string => Object.prototype.toString.call(value).slice('[object '.length, -1);

export const isDate = (value: unknown): value is Date => kindOf(value) === 'Date';
export const isBytes = (value: unknown): value is Uint8Array => kindOf(value) === 'Uint8Array';
export const isShared = (buffer: unknown): boolean =>
  !(buffer instanceof ArrayBuffer) && kindOf(buffer) === 'SharedArrayBuffer';

// Typed arrays as raw bits. Oracles move integers, because copying a float quiets a signalling NaN.

export const INTEGER_TYPES = [
  Uint8Array,
  Uint8ClampedArray,
  Int8Array,
  Uint16Array,
  Int16Array,
  Uint32Array,
  Int32Array,
  BigUint64Array,
  BigInt64Array,
];
export const FLOAT_TYPES = [globalThis.Float16Array, Float32Array, Float64Array].filter(Boolean);
export const ALL_TYPES = [...INTEGER_TYPES, ...FLOAT_TYPES];

export const UNSIGNED = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array, 8: BigUint64Array };
export const SIGNED = { 1: Int8Array, 2: Int16Array, 4: Int32Array, 8: BigInt64Array };

export const isArray = ArrayBuffer.isView;
export const isBitmask = (value) => isArray(value?.bits);
export const bitWidth = (Type) => 8 * Type.BYTES_PER_ELEMENT;
export const isSigned = (Type) => SIGNED[Type.BYTES_PER_ELEMENT] === Type;

export const bytesOf = (array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
export const bitsOf = (array) => new UNSIGNED[array.BYTES_PER_ELEMENT](array.buffer, array.byteOffset, array.length);

/** An array whose element `i` has the bits `bitsAt(i)`. */
export function fromBits(Type, length, bitsAt) {
  const bits = new UNSIGNED[Type.BYTES_PER_ELEMENT](length);
  for (let i = 0; i < length; i++) bits[i] = bitsAt(i);
  return new Type(bits.buffer);
}

/** The same, for oracles that compute in bigints at every width. */
export function fromBigBits(Type, length, bitsAt) {
  const narrow = (i) => Number(BigInt.asUintN(32, bitsAt(i)));
  return fromBits(Type, length, Type.BYTES_PER_ELEMENT === 8 ? bitsAt : narrow);
}

/** A function from a position to the bits there, for an array or a scalar. */
export function reader(Type, operand) {
  if (!isArray(operand)) {
    const [bits] = bitsOf(Type.of(operand));
    return () => bits;
  }
  const bits = bitsOf(operand);
  return (i) => bits[i];
}

/** The same, as a bigint, where a scalar is an integer to be taken as it is. */
export function bigReader(operand) {
  return isArray(operand) ? (i) => BigInt(operand[i]) : () => BigInt(operand);
}

export function truthOf({ bits, offset, length }) {
  const truth = new Uint8Array(length);
  for (let i = 0; i < length; i++) truth[i] = (bits[(offset + i) >> 3] >> ((offset + i) & 7)) & 1;
  return truth;
}

/** Writes `truth` into `bits` from `offset` on. */
export function toBitmask(truth, offset = 0, bits = new Uint8Array(Math.ceil((offset + truth.length) / 8))) {
  for (let i = 0; i < truth.length; i++) {
    const bit = 1 << ((offset + i) & 7);
    bits[(offset + i) >> 3] = (bits[(offset + i) >> 3] & ~bit) | (truth[i] ? bit : 0);
  }
  return { bits, offset, length: truth.length };
}

export const ramp = (Type, length, start = 0) => Type.from({ length }, (_, i) => start + i);

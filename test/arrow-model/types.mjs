// Random Arrow types, and plain values for them. A value is what the format stores: ticks, bits, arrays of those.

import * as arrow from 'apache-arrow';

const { DataType, Type } = arrow;
const INDEX_TYPES = ['Int8', 'Uint8', 'Int16', 'Uint16', 'Int32', 'Uint32', 'Int64', 'Uint64'];
const WORDS = ['', 'a', 'é', 'twelve bytes', 'thirteen long', '\u{1f600}', '\uffff', 'a long string, and out of line'];

const create = (name) => new (Reflect.get(arrow, name))();

/** Older versions lack some. */
const LEAVES = [
  ...INDEX_TYPES,
  ...['Null', 'Bool', 'Float16', 'Float32', 'Float64', 'DateDay', 'DateMillisecond', 'TimeSecond', 'TimeNanosecond'],
  ...['TimestampSecond', 'TimestampMicrosecond', 'TimestampNanosecond', 'DurationMillisecond'],
  ...['IntervalYearMonth', 'IntervalDayTime', 'IntervalMonthDayNano'],
  ...['Utf8', 'Utf8', 'LargeUtf8', 'Utf8View', 'Utf8View', 'Binary', 'LargeBinary', 'BinaryView'],
]
  .filter((name) => name in arrow)
  .map((name) => () => create(name))
  .concat(
    () => new arrow.Decimal(2, 20, 128),
    () => new arrow.FixedSizeBinary(3),
  );

export const isText = ({ typeId }) => [Type.Utf8, Type.LargeUtf8, Type.Utf8View].includes(typeId);
export const isBinary = ({ typeId }) => [Type.Binary, Type.LargeBinary, Type.BinaryView].includes(typeId);
export const isView = ({ typeId }) => [Type.Utf8View, Type.BinaryView].includes(typeId);
export const isList = ({ typeId }) => [Type.List, Type.LargeList, Type.Map].includes(typeId);
export const strideOf = (type) => new arrow.Data(type, 0, 0).stride;

export function randomType(random, depth, mayEncode = true) {
  const field = (name, encodes = mayEncode) => new arrow.Field(name, randomType(random, depth - 1, encodes), true);
  const fields = () => random.list(random.between(1, 3), (i) => field(['a', 'toJSON', 'c'][i]));
  const union = (Class) => {
    const children = fields();
    return new Class([5, 2, 9].slice(0, children.length), children);
  };
  if (mayEncode && random.oneIn(4)) {
    let values;
    do values = randomType(random, Math.min(depth, 1), false);
    while (DataType.isNull(values));
    return new arrow.Dictionary(values, create(random.pick(INDEX_TYPES)));
  }
  if (depth === 0 || random.oneIn(3)) return random.pick(LEAVES)();
  return random.pick([
    () => new arrow.List(field('item')),
    () => new (arrow.LargeList ?? arrow.List)(field('item')),
    () => new arrow.FixedSizeList(random.between(1, 3), field('item')),
    () => new arrow.Struct(fields()),
    () =>
      new arrow.Map_(
        new arrow.Field(
          'entries',
          new arrow.Struct([new arrow.Field('key', create(random.pick(['Utf8', 'Int8']))), field('value')]),
        ),
      ),
    () => union(arrow.SparseUnion),
    () => union(arrow.DenseUnion),
  ])();
}

function randomElement(random, type) {
  if (DataType.isFloat(type))
    return type.precision === arrow.Precision.HALF ? random.below(0x7c00) : random.between(-99, 99) / 4;
  const small = DataType.isInt(type) && !type.isSigned ? random.below(100) : random.between(-100, 100);
  if (DataType.isTimestamp(type)) return BigInt(small) * 1000003n;
  const element = type.ArrayType.BYTES_PER_ELEMENT === 8 ? BigInt(small) : small;
  return type.ArrayType.of(element)[0];
}

const pools = new WeakMap();

/** The values that dictionaries of this type draw on: few enough for narrow indices, else more than 256. */
export function poolOf(random, type) {
  if (!pools.has(type)) {
    const size = type.indices.bitWidth === 8 ? 60 : random.pick([3, 40, 600]);
    pools.set(
      type,
      random.list(size, () => presentValue(random, type.dictionary)),
    );
  }
  return pools.get(type);
}

function presentValue(random, type) {
  const child = (i) => randomValue(random, type.children[i].type);
  if (DataType.isDictionary(type)) return random.pick(poolOf(random, type));
  if (DataType.isNull(type)) return null;
  if (DataType.isBool(type)) return random.oneIn(2);
  if (isText(type) || isBinary(type)) return random.pick(WORDS) + (random.oneIn(3) ? '' : random.below(999));
  if (DataType.isMap(type))
    return random.list(random.below(3), (i) => [
      isText(type.keyType) ? `k${i}` : i,
      randomValue(random, type.valueType),
    ]);
  if (isList(type)) return random.list(random.below(4), () => child(0));
  if (DataType.isFixedSizeList(type)) return random.list(type.listSize, () => child(0));
  if (DataType.isStruct(type)) return type.children.map((_, i) => child(i));
  if (DataType.isUnion(type)) {
    const index = random.below(type.children.length);
    const value = presentValue(random, type.children[index].type);
    return value === null ? null : { index, value };
  }
  const elements = random.list(strideOf(type), () => randomElement(random, type));
  return elements.length === 1 ? elements[0] : elements;
}

export function randomValue(random, type) {
  return random.oneIn(5) ? null : presentValue(random, type);
}

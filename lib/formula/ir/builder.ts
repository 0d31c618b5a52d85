// Builds a program's values. A graph has masks as integers, and lets any bits stand for any lanes. Here each value has
// one type, and an operand of another is converted on the way.

import { OPERATIONS } from '../../host/operations';
import { isMaskType, isWideType, type Name, parametersOf, type Type, typeFor } from './form';

export interface Value {
  readonly id: number;
  /** order.ts makes a variable of a carried value, and reads that once more for its exit. */
  readonly name: Name | 'carry' | 'exit';
  readonly type: Type;
  readonly result: Type;
  readonly operands: readonly Value[];
  readonly numbers: readonly number[];
  readonly isUniform: boolean;
  /** The same in all the lanes of a lap, as a uniform value is too. */
  readonly isShared: boolean;
  /** Whether it depends on what the items hold, and not just on where they are. */
  readonly isOfData: boolean;
  /** The innermost one whose turns it depends on. */
  readonly loop: Loop | undefined;
  /** The longest chain of work on items behind it. */
  readonly depth: number;
}

export interface Loop {
  readonly outer: Loop | undefined;
  readonly depth: number;
  /** Counts from 1, and is 0 if it has none. */
  readonly counter: number;
  /** Whether an item may leave before the others. */
  readonly diverges: boolean;
  /** The items that run a first turn, if that may be none. */
  readonly enters: Value | undefined;
  /** The items that run this turn, and the next one. */
  active?: Value;
  goesOn?: Value;
  /** The items of this turn that the limit on turns holds for, if there can be any. */
  limited?: Value | 'all';
  /** By carried value: what it is in the first turn, and in the next. */
  readonly variables: Map<Value, { readonly first: Value; next?: Value }>;
  /** The ends of the loops within. */
  readonly inner: Value[];
}

const scratch = new DataView(new ArrayBuffer(8));

/** Whether it is a constant with all its 32-bit words equal to `word`. */
export const isAll = ({ name, numbers }: Value, word: 0 | -1): boolean =>
  name === 'constant' && numbers.every((each) => each === word >>> 0);

/** The mask that `mask` negates, if any. */
const negatedBy = ({ name, result, operands }: Value): Value | undefined =>
  name === 'xor' && isMaskType(result) && isAll(operands[1], -1) ? operands[0] : undefined;

export class Builder {
  readonly #known = new Map<string, Value>();

  /** A plain number in the place of an operand is a constant. */
  op(name: Name, type: Type, ...args: (Value | number)[]): Value {
    const parameters = parametersOf(name);
    const operands: Value[] = [];
    for (let i = 0; i < args.length && parameters[i] !== '#'; i++) {
      const [arg, wanted] = [args[i], typeFor(parameters[i], type)];
      operands.push(
        typeof arg === 'number' ? this.constant(wanted, arg) : parameters[i] === 't' ? arg : this.as(wanted, arg),
      );
    }
    const numbers = args.slice(operands.length) as number[];
    const key = `${name} ${type} ${operands.map(({ id }) => id)} ${numbers}`;
    let value = this.#known.get(key);
    if (!value) {
      const { signature, role } = OPERATIONS[name];
      const isUniform = role === 'pure' && operands.every((operand) => operand.isUniform);
      const depth = isUniform ? 0 : operands.reduce((deepest, operand) => Math.max(deepest, operand.depth), 0) + 1;
      const isShared = role !== 'input' && operands.every((operand) => operand.isShared);
      const isOfData = !isShared && (/^(load|read)/.test(name) || operands.some((operand) => operand.isOfData));
      const { loop } = operands.reduce<Pick<Value, 'loop'>>(
        (a, b) => ((b.loop?.depth ?? 0) > (a.loop?.depth ?? 0) ? b : a),
        { loop: undefined },
      );
      const result = typeFor(signature[0], type);
      value = {
        id: this.#known.size,
        name,
        type,
        result,
        operands,
        numbers,
        isUniform,
        isShared,
        isOfData,
        loop,
        depth,
      };
      this.#known.set(key, value);
    }
    return value;
  }

  /** An input whose traits its operation does not tell. */
  input(name: Name, type: Type, numbers: number[], traits: Pick<Value, 'isShared' | 'isOfData' | 'loop'>): Value {
    return Object.assign(this.op(name, type, ...numbers), traits);
  }

  /** A part of a loop, which no other equals. */
  fresh(
    name: 'carry' | 'again' | 'exit',
    type: Type,
    operands: readonly Value[],
    traits: Pick<Value, 'isShared' | 'isOfData' | 'loop'>,
  ): Value {
    const [{ isShared, isOfData, loop }, id] = [traits, this.#known.size];
    // A loop goes before the values around it, which would only wait in registers.
    const depth = name === 'carry' ? 0 : 2 ** 20;
    const value = {
      id,
      name,
      type,
      result: type,
      operands,
      numbers: [],
      isUniform: false,
      isShared,
      isOfData,
      loop,
      depth,
    };
    this.#known.set(`${id}`, value);
    return value;
  }

  withLanes(value: Value): Value {
    return value.isUniform ? this.op('spread', value.result, value) : value;
  }

  constant(type: Type, value: number | bigint): Value {
    if (type === 'f64') scratch.setFloat64(0, Number(value));
    else if (type === 'f32') scratch.setFloat32(0, Number(value));
    else if (isWideType(type)) scratch.setBigInt64(0, BigInt(value));
    else scratch.setInt32(0, Number(value));
    return this.op('constant', type, scratch.getUint32(isWideType(type) ? 4 : 0), scratch.getUint32(0));
  }

  /** The same bits, where true is all ones. Only a truth may change its width. */
  as(type: Type, value: Value): Value {
    const { result } = value;
    if (result === type) return value;
    if (value.name === 'constant') return this.op('constant', type, ...value.numbers);
    if (isMaskType(type))
      return this.#resized(type, isMaskType(result) ? value : this.op('less', typeFor('I', result), value, 0));
    if (isMaskType(result))
      return this.select(type, value, this.constant(typeFor('I', type), -1), this.constant(type, 0));
    const isCast = value.name === 'asFloat' || value.name === 'asInteger';
    return isCast ? value.operands[0] : this.op(type[0] === 'f' ? 'asFloat' : 'asInteger', result, value);
  }

  #resized(type: Type, mask: Value): Value {
    if (mask.result === type) return mask;
    if (mask.name === 'widenMask' || mask.name === 'narrowMask') return mask.operands[0];
    const negated = negatedBy(mask);
    return negated
      ? this.not(this.#resized(type, negated))
      : this.op(type === 'm64' ? 'widenMask' : 'narrowMask', mask.result, mask);
  }

  not(mask: Value): Value {
    return negatedBy(mask) ?? this.op('xor', mask.result, mask, -1);
  }

  /** Of two masks of one type. */
  and(a: Value, b: Value): Value {
    const [notA, notB] = [negatedBy(a), negatedBy(b)];
    if (notA && notB) return this.not(this.op('or', a.result, notA, notB));
    return notB
      ? this.op('andNot', a.result, notB, a)
      : notA
        ? this.op('andNot', a.result, notA, b)
        : (this.#between(a, b) ?? this.#between(b, a) ?? this.op('and', a.result, a, b));
  }

  /**
   * `low < x && x < high` for constants, as one comparison: a sum moves the range to the least int32. The first
   * of the two may end a longer `and`.
   */
  #between(above: Value, below: Value): Value | undefined {
    if (above.name === 'and' && above.operands[1].name === 'less') {
      const range = this.#between(above.operands[1], below);
      return range && this.and(above.operands[0], range);
    }
    if (![above, below].every(({ name, type }) => name === 'less' && type === 'i32')) return undefined;
    const [[low, x], [same, high]] = [above.operands, below.operands];
    if (x !== same || low.name !== 'constant' || high.name !== 'constant') return undefined;
    const [first, end] = [(low.numbers[0] | 0) + 1, high.numbers[0] | 0];
    if (first >= end) return undefined;
    return this.op('less', 'i32', this.op('add', 'i32', x, -(2 ** 31) - first), end - first - 2 ** 31);
  }

  or(a: Value, b: Value): Value {
    return this.not(this.and(this.not(a), this.not(b)));
  }

  /** `condition ? a : b`, where `type` may be that of a mask. */
  select(type: Type, condition: Value, a: Value, b: Value): Value {
    const mask = this.as(typeFor('M', type), condition);
    const negated = negatedBy(mask);
    if (negated) return this.select(type, negated, b, a);
    if (!isMaskType(type)) return this.op('select', type, mask, a, b);
    const [ifSet, ifClear] = [this.as(type, a), this.as(type, b)];
    const [isTrueIfSet, isFalseIfClear] = [ifSet === mask || isAll(ifSet, -1), ifClear === mask || isAll(ifClear, 0)];
    if (isTrueIfSet) return isFalseIfClear ? mask : this.or(mask, ifClear);
    if (isFalseIfClear) return this.and(mask, ifSet);
    if (isAll(ifClear, -1)) return this.or(this.not(mask), ifSet);
    const otherwise = this.and(this.not(mask), ifClear);
    return isAll(ifSet, 0) ? otherwise : this.or(this.and(mask, ifSet), otherwise);
  }
}

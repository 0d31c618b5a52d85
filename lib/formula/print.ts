// A program as text for people.

import { ElementType, Ending, Fault } from '../host/enums';
import { OPERATIONS } from '../host/operations';
import type { Form, Line } from './form';
import { isMask, typeFor } from './graph/operations';

const nameIn = (names: object, number: number): string => Object.keys(names)[number];

function textOfConstant({ type, args }: Line): string {
  if (isMask(type)) return `${args[0] !== 0}`;
  const Class = {
    i8: Int8Array,
    i16: Int16Array,
    i32: Int32Array,
    i64: BigInt64Array,
    f32: Float32Array,
    f64: Float64Array,
  }[type as 'i32'];
  const [value] = new Class(Uint32Array.from(args).buffer);
  return Object.is(value, -0) ? '-0' : `${value}`;
}

function textOfNumbers(name: Line['name'], [first, second, third]: readonly number[]): string[] {
  const element = (number: number): string => nameIn(ElementType, number);
  const read = (): string => `${element(first)} or ${second ? NaN : 0}`;
  switch (name) {
    case 'load':
    case 'store':
      return [`${element(third)} at byte ${second} of ${name === 'load' ? 'input' : 'output'} ${first}`];
    case 'storeAt':
      return [element(first)];
    case 'loadAccess':
    case 'storeAccess':
      return [`${element(third)} at byte ${second} of access ${first}`];
    case 'loadBits':
      return [`input ${first}`];
    case 'storeBits':
      return [`output ${first}`];
    case 'coordinate':
      return second ? [`axis ${first}`, `period ${second}`] : [`axis ${first}`];
    case 'entries':
      return [read(), `the first ${third}`];
    case 'absorb':
    case 'absorbIf':
      return [`${nameIn(Ending, second)} of component ${third} in ring ${first}`];
    case 'read':
    case 'readFar':
      return third ? [read(), 'close'] : [read()];
    case 'readRun':
      return [read(), `stride ${third}`];
    case 'readRepeated':
      return [read(), `each ${2 ** third} times`];
    case 'loop':
      return first ? [`by counter ${first - 1}`] : [];
    case 'fail':
      return [nameIn(Fault, first)];
    case 'variable':
      return first ? ['shared'] : [];
    default:
      return first === undefined ? [] : [`${first}`];
  }
}

/** A line for each instruction, but for constants, which stand where they are used. */
export function print({ accesses, block, instructions }: Form): string {
  const names: string[] = [];
  const lines = accesses.map(
    ({ table, itemBytes, isSteep }, i) =>
      `access ${i}: table ${table}, ${isSteep ? 'transposed' : `${itemBytes} bytes an item`}`,
  );
  if (block) lines.push(`blocks of ${block.rows} along axis ${block.axis}`);
  let [values, depth] = [0, 0];
  for (const instruction of instructions) {
    const { name, type, args } = instruction;
    const [result, parameters] = OPERATIONS[name].signature.split('=');
    names.push(name === 'constant' ? textOfConstant(instruction) : result === '' ? '' : `v${values++}`);
    if (name === 'constant') continue;
    const operands = args.slice(0, parameters.replaceAll('#', '').length).map((position) => names[position]);
    const start =
      result === '' ? '' : `${names.at(-1)}: ${name === 'entries' ? `${type}[]` : typeFor(result, type)} = `;
    const rest = [...operands, ...textOfNumbers(name, args.slice(operands.length))].join(', ');
    if (name === 'again' || name === 'end') depth--;
    lines.push(`${'  '.repeat(depth)}${start}${name} ${rest}`.trimEnd());
    if (name === 'loop' || name === 'when') depth++;
  }
  return lines.join('\n');
}

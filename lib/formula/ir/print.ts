// A program as text for people.

import { ElementType, Ending } from '../../host/enums';
import { OPERATIONS } from '../../host/operations';
import { type Form, type Instruction, isMaskType, parametersOf, typeFor } from './form';

const nameIn = (names: object, number: number): string => Object.keys(names)[number];

function textOfConstant({ type, args }: Instruction): string {
  if (isMaskType(type)) return `${args[0] !== 0}`;
  const Class = { i32: Int32Array, i64: BigInt64Array, f32: Float32Array, f64: Float64Array }[type as 'i32'];
  const [value] = new Class(Uint32Array.from(args).buffer);
  return Object.is(value, -0) ? '-0' : `${value}`;
}

function textOfNumbers({ name }: Instruction, [first, second, third]: readonly number[]): string[] {
  const column = `${name.startsWith('load') ? 'input' : 'output'} ${first}`;
  if (name === 'load' || name === 'store') return [`${nameIn(ElementType, third)} at byte ${second} of ${column}`];
  if (name === 'loadAccess') return [`${nameIn(ElementType, third)} at byte ${second} of access ${first}`];
  if (name === 'coordinate') return [`axis ${first}`];
  if (name === 'loop') return first ? [`by counter ${first - 1}`] : [];
  if (name === 'loadBits' || name === 'storeBits') return [column];
  if (name.startsWith('absorb')) return [`${nameIn(Ending, second)} of component ${third} in ring ${first}`];
  if (name.startsWith('read'))
    return [
      `${nameIn(ElementType, first)} or ${second ? NaN : 0}`,
      ...(third ? [name === 'read' ? 'near' : `stride ${third}`] : []),
    ];
  if (name === 'variable') return first ? ['shared'] : [];
  return first === undefined ? [] : [`${first}`];
}

/** A line for each instruction, but for constants, which stand where they are used. */
export function print({ accesses, instructions }: Form): string {
  const names: string[] = [];
  const lines = accesses.map(({ table, itemBytes }, i) => `access ${i}: table ${table}, ${itemBytes} bytes an item`);
  let [values, depth] = [0, 0];
  for (const instruction of instructions) {
    const { name, type, args } = instruction;
    const [result] = OPERATIONS[name].signature;
    names.push(name === 'constant' ? textOfConstant(instruction) : result === '=' ? '' : `v${values++}`);
    if (name === 'constant') continue;
    const operands = args.slice(0, parametersOf(name).replaceAll('#', '').length).map((position) => names[position]);
    const start = result === '=' ? '' : `${names.at(-1)}: ${result === 't' ? 'table' : typeFor(result, type)} = `;
    const rest = [...operands, ...textOfNumbers(instruction, args.slice(operands.length))].join(', ');
    if (name === 'again' || name === 'end') depth--;
    lines.push(`${'  '.repeat(depth)}${start}${name} ${rest}`.trimEnd());
    if (name === 'loop' || name === 'when') depth++;
  }
  return lines.join('\n');
}

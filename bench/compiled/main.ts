// Usage: npm run bench:compiled -- [NAME...]
// Formulas beside the same loops as GCC and Clang compile them, on the best tier and on avx2.
// On the wasm tier, the rival is the plain JavaScript loop.

import { configure, type TypedArray, vectorize } from 'lanewise';
import { bytesOf, random } from '../inputs';
import { figure, geometricMean, isWanted, machine, progress, sizeName, table } from '../report';
import { race, type Side, sideOf } from '../timing';
import { FORMULAS, type Formula } from './formulas';
import { plainLoop } from './plain';
import { compiledLoops, IS_WASM, type Loop, TIERS } from './rivals';

const SIZES = [2 ** 15, 2 ** 23];

function arrayOf([Class, components, low, high]: Formula['inputs'][number], items: number): TypedArray {
  const array = new Class(items * components) as Float64Array;
  const exact = (
    Class.name.startsWith('Big') ? (value: number) => BigInt(Math.floor(value)) : Number
  ) as NumberConstructor;
  for (let i = 0; i < array.length; i++) array[i] = exact(low + (high - low) * random());
  return array;
}

/** The fastest loop's time, and ours. */
async function timesOf(name: string, arrays: TypedArray[], items: number, loops: readonly Loop[]): Promise<number[]> {
  const { text, inputs, scalar, options, out: shape } = FORMULAS[name];
  const kernel = vectorize(text, { ...options, components: inputs.map(([, size]) => size).concat(scalar ? [1] : []) });
  const out = shape ? new shape[0](items * shape[1]) : new Float64Array(1);
  // Spreading the arguments would add a tenth to the shortest calls.
  const [a, b, c] = scalar ? [...arrays, scalar] : arrays;
  const calls = [() => kernel(a, { out }), () => kernel(a, b, { out }), () => kernel(a, b, c, { out })];
  const sum = (): void => {
    out[0] = kernel.sum(a, b);
  };
  const ours = shape ? calls[arrays.length - (scalar ? 0 : 1)] : sum;
  ours();
  const expected = out.slice();
  const sides: Record<string, Side> = { ours: sideOf(ours) };
  for (const [i, loop] of loops.entries()) {
    const theirs = (): void => loop(items, scalar ?? 0, out, arrays[0], arrays[1] ?? arrays[0]);
    bytesOf(out).fill(7);
    theirs();
    const tolerance = !shape ? 1e-9 * Math.abs(Number(expected[0])) : IS_WASM && options?.precision ? 1e-4 : 0;
    const agrees =
      tolerance > 0
        ? (out as Float64Array).every((value, at) => Math.abs(value - Number(expected[at])) < tolerance)
        : bytesOf(out).equals(bytesOf(expected));
    if (!agrees) throw new Error(`${name}: a loop and the kernel disagree`);
    sides[i] = sideOf(theirs);
  }
  const { ours: ns, ...others } = await race(sides, 0.3);
  return [Math.min(...Object.values(others)), ns];
}

async function main(): Promise<void> {
  const names = Object.keys(FORMULAS).filter((name) => isWanted(name, process.argv.slice(2)));
  const rows: { name: string; cells: number[] }[] = [];
  for (const [step, name] of names.entries()) {
    progress(step, names.length, name);
    const loops = TIERS.map((tier) => (IS_WASM ? [plainLoop(FORMULAS[name])] : compiledLoops('compiled', name, tier)));
    const cells = [];
    for (const items of SIZES) {
      const arrays = FORMULAS[name].inputs.map((input) => arrayOf(input, items));
      for (const [i, tier] of TIERS.entries()) {
        configure({ tier, threads: 1 });
        const [theirs, ours] = await timesOf(name, arrays, items, loops[i]);
        cells.push(...(i === 0 ? [ours / items] : []), theirs / ours);
      }
    }
    rows.push({ name, cells });
  }
  const header = SIZES.flatMap((items) => [
    `${sizeName(items)}: ns each`,
    ...TIERS.map((tier) => `${IS_WASM ? 'loop' : 'C'} ÷ ${tier}`),
  ]);
  const summary = (title: string, of: (ratios: number[]) => number): string[] => [
    title,
    ...header.map((each, i) => (each.includes('÷') ? figure(of(rows.map(({ cells }) => cells[i]))) : '')),
  ];
  const lines = rows.map(({ name, cells }) => [name, ...cells.map(figure)]);
  console.log(`${machine()}\n`);
  console.log(
    table(
      ['Formula', ...header],
      [...lines, summary('Geometric mean', geometricMean), summary('Least', (all) => Math.min(...all))],
    ),
  );
}

main();

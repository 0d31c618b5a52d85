// Measures one program at one size, as a job.
// Usage: measure.js PROGRAM ITEMS [PYTHON]

import { type ArrowFunctionExpression, type ExpressionStatement, parse } from 'acorn';
import { indexed, runtime, type TypedArray } from 'lanewise';
import { blasLoop, compiledLoops, type Loop } from '../compiled/rivals';
import { measureJob } from '../jobs/race';
import { HARD_PROGRAMS } from './hard';
import { PROGRAMS, type Program } from './programs';

/** The formula's own statements within plain loops, where each `return` stores. V8 has no call or array to remove. */
function plainLoop({ formula }: Program, axes: number): (out: TypedArray, ...args: unknown[]) => void {
  const text = `${formula}`;
  const { params, body } = (parse(text, { ecmaVersion: 'latest' }).body[0] as ExpressionStatement)
    .expression as ArrowFunctionExpression;
  const [index, ...names] = params.map(({ start, end }) => text.slice(start, end));
  const statements = text.slice(body.start, body.end).replace(/return ([^;]*);/g, (_, value: string) => {
    const results = value[0] === '[' ? value.slice(1, -1).replace(/,\s*$/, '').split(',') : [value];
    return `{ ${results.map((result) => `$out[$at++] = ${result};`).join(' ')} continue; }`;
  });
  const loops = (index.match(/\w+/g) as string[]).map((name, i) => `for (let ${name} = 0; ${name} < $${i}; ${name}++)`);
  const sizes = Array.from({ length: axes }, (_, i) => `$${i}`);
  return new Function('$out', ...sizes, ...names, `let $at = 0; ${loops.join(' ')} ${statements}`) as never;
}

const [name, items, python] = process.argv.slice(2);
const program = PROGRAMS[name] ?? HARD_PROGRAMS[name];
const [shape, ...args] = program.argumentsFor(Number(items));
const [sizes, kernel] = [[shape].flat(), indexed(`${program.formula}`)];
const out = new program.Out(kernel(shape, ...args).length);
const loop = plainLoop(program, sizes.length);

function rivalOf(compiled: Loop): () => TypedArray {
  const [scalar, arrays] = [
    args.find((arg) => typeof arg === 'number') ?? 0,
    args.filter((arg) => typeof arg !== 'number'),
  ];
  return () => {
    compiled(out.length, scalar, out, ...arrays);
    return out;
  };
}

const inC = program.inC ? compiledLoops('loops', program.inC, runtime().tier) : [];
const rivals = Object.fromEntries(inC.map((compiled, i) => [`C:${i}`, rivalOf(compiled)]));
if (python && program.inBlas) rivals.OpenBLAS = rivalOf(blasLoop(program.inBlas));
const job = {
  inputs: [sizes, ...args].map((arg) => (ArrayBuffer.isView(arg) ? arg : Float64Array.from([arg].flat()))),
  run: () => kernel(shape, ...args, { out }),
  loop(): TypedArray {
    loop(out, ...sizes, ...args);
    return out;
  },
  tolerance: program.tolerance ?? 0,
  rivals,
  share: sizes.reduce((count, size) => count * size) / Number(items),
};
measureJob(name, job, name in PROGRAMS ? python : undefined);

// Measures one program at one size, as a job.
// Usage: measure.js PROGRAM ITEMS [PYTHON]

import { type ArrowFunctionExpression, type ExpressionStatement, parse } from 'acorn';
import { indexed, type TypedArray } from 'lanewise';
import { measureJob } from '../jobs/race';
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
const program = PROGRAMS[name];
const [shape, ...args] = program.argumentsFor(Number(items));
const [sizes, kernel] = [[shape].flat(), indexed(`${program.formula}`)];
const out = new program.Out(kernel(shape, ...args).length);
const loop = plainLoop(program, sizes.length);
const job = {
  inputs: [sizes, ...args].map((arg) => (ArrayBuffer.isView(arg) ? arg : Float64Array.from([arg].flat()))),
  run: () => kernel(shape, ...args, { out }),
  loop(): TypedArray {
    loop(out, ...sizes, ...args);
    return out;
  },
  tolerance: program.tolerance ?? 0,
};
measureJob(name, job, python);

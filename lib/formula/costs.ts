// What costs a program most, in sentences for `explain`. Each ends with the way out.

import { type Node, nodesBehind } from './graph/node';
import { OPS } from './graph/operations';
import type { Expanded } from './passes/expand';

/** A smaller share of the work is not worth a sentence. */
const LEAST_SHARE = 0.2;
/** As in lanes/plan.ts, a loop's body counts so many times. */
const TURNS = 8;

const isGather = ({ op, isShared, numbers }: Node): boolean =>
  !isShared && (op === 'readFar' || (op === 'read' && numbers[2] === 0));
const isOfDoubles = ({ type, args }: Node): boolean => type === 'f64' || args[0]?.type === 'f64';
const isApproximate = ({ op }: Node): boolean => OPS[op].number >= OPS.exp.number && OPS[op].number <= OPS.hypot.number;

/** `tables` has their names. The greatest cost comes first. */
export function costsOf({ agains, effects }: Expanded, tables: readonly string[], isUneven: boolean): string[] {
  const nodes = nodesBehind([...agains, ...effects]).filter(({ op, isShared }) => !isShared && OPS[op].role === 'pure');
  const workOf = (some: readonly Node[]): number =>
    some.reduce((sum, { weight, depth }) => sum + weight * TURNS ** depth, 0);
  const gathers = nodes.filter(isGather);
  const names = [...new Set(gathers.map(({ args: [table] }) => `\`${tables[table.numbers[0]]}\``))].join(' and ');
  const kinds: [nodes: Node[], subject: string, wayOut: string][] = [
    [
      gathers,
      `Gathering from ${names}, one lane at a time,`,
      'Store the values in the order in which the items read them, or keep the table within 512 entries.',
    ],
    [
      nodes.filter(isApproximate),
      'Calling functions such as Math.exp',
      "Compute what repeats once, into a table, or halve their cost with vectorize's precision: 'float32'.",
    ],
    [
      nodes.filter((node) => isOfDoubles(node) && !isGather(node) && !isApproximate(node)),
      'Computing in doubles, which have half the lanes of float32,',
      "If fewer digits will do, round with Math.fround or use vectorize's precision: 'float32'. Whole numbers are faster in arrays of integers.",
    ],
  ];
  const sentences = kinds
    .map(([own, subject, wayOut]) => ({ share: workOf(own) / workOf(nodes), subject, wayOut }))
    .filter(({ share }) => share >= LEAST_SHARE)
    .sort((a, b) => b.share - a.share)
    .map(({ share, subject, wayOut }) => `${subject} is about ${10 * Math.round(10 * share)}% of the work. ${wayOut}`);
  if (isUneven)
    sentences.push(
      'Items may take different numbers of turns, and neighbours wait for the slowest. A call that stores its results packs the slow items ' +
        'together, unless out shares memory with an input. A reduction does not, so store first and reduce that.',
    );
  return sentences;
}

// What a program takes for granted about the lengths of its tables. It asks only what helps a read, and each answer narrows the
// lengths that it serves, so tables of many lengths still share a program.

import { LEAST_ENTRIES, MAX_ENTRY_LISTS, MOST_ENTRIES } from '../../host/enums';
import { ANY } from '../graph/facts';
import type { Graph } from '../graph/graph';
import type { Node } from '../graph/node';

/** The least and the greatest that one of a call's scalars may be. */
export interface Limits {
  readonly word: number;
  min: number;
  max: number;
}

/** Each of a few lanes may take a list of its own from one table, and so may the tables that the compiler makes. */
const MAX_LOOKED_UP = MAX_ENTRY_LISTS / 16;

const entriesFor = (indices: number): number => Math.max(LEAST_ENTRIES, 2 ** Math.ceil(Math.log2(indices)));

/** Whether neighbouring items are unlikely to read neighbouring elements, which a plain load would serve better. */
function isScattered(index: Node): boolean {
  const { op, args, isOfData, isShared } = index;
  return isOfData || (!isShared && (op === 'and' || op === 'remainder' || (args.length === 1 && isScattered(args[0]))));
}

export class Lengths {
  /** By table. */
  readonly #limits = new Map<number, Limits>();
  readonly #lists = new Set<string>();

  /** `words` has the place of each table's length among `numbers`. Without those numbers, nothing is known. */
  constructor(
    readonly words: readonly number[],
    readonly numbers: Float64Array | undefined,
  ) {}

  get limits(): Limits[] {
    return [...this.#limits.values()];
  }

  /** Undefined if that is not known. */
  #isAtLeast({ numbers: [table] }: Node, length: number): boolean | undefined {
    if (!this.numbers) return undefined;
    const limits = this.#limits.get(table) ?? { word: this.words[table], min: 0, max: Infinity };
    const holds = this.numbers[limits.word] >= length;
    if (holds) limits.min = Math.max(limits.min, length);
    else limits.max = Math.min(limits.max, length - 1);
    this.#limits.set(table, limits);
    return holds;
  }

  #isInside(table: Node, { facts: { min, max } }: Node): boolean {
    return min >= 0 && max < 2 ** 24 && this.#isAtLeast(table, max + 1) === true;
  }

  /** How many entries serve all reads by `index`. If the table is shorter than those, the last stands for all outside. */
  #countFor(table: Node, index: Node, isInside: boolean): number | undefined {
    const byRange = index.facts.min >= 0 ? entriesFor(index.facts.max + 1) : Infinity;
    if (isInside) return byRange <= MOST_ENTRIES ? byRange : undefined;
    for (let count = LEAST_ENTRIES; count <= MOST_ENTRIES; count *= 2)
      if (count === byRange || this.#isAtLeast(table, count) === false) return count;
    return undefined;
  }

  /** `node`, which takes a table and an index, in the graph of these arguments. */
  copy(g: Graph, node: Node, args: readonly Node[]): Node {
    const [{ op, type }, [table, index]] = [node, args];
    if (op === 'readFar' || !isScattered(index)) return g.copy(node, args);
    const isInside = this.#isInside(table, index);
    if (op === 'isOutside') return isInside ? g.constant('m32', 0) : g.copy(node, args);

    const count = this.#countFor(table, index, isInside);
    if (count && this.#lists.size < MAX_LOOKED_UP) this.#lists.add(`${table.numbers[0]} ${count}`);
    const isWithin = index.facts.min >= 0 && index.facts.max < (count ?? 0);
    const read = this.#lists.has(`${table.numbers[0]} ${count}`)
      ? g.make(
          'entry',
          type,
          [table, isWithin ? index : g.op('lesserUnsigned', index, (count as number) - 1)],
          [...node.numbers, count as number],
        )
      : g.copy(node, args);
    return isInside && read.facts.grain >= 1 ? read.refine({ ...ANY, mayBeNaN: false }) : read;
  }
}

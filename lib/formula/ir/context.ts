import type { Facts, Node } from '../graph';
import type { Builder, Value } from './builder';
import type { Loops } from './loops';

/** What is known of the nodes before the one that is being expanded. */
export interface Context {
  readonly b: Builder;
  /** The bytes per item of each column. */
  readonly inputs: readonly number[];
  readonly tables: readonly Uint32Array[];
  readonly loops: Loops;
  expanded(node: Node): Value;
  factsOf(node: Node): Facts;
}

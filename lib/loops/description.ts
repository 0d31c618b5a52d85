// What the transform says of a marked loop. It is written into the user's file, as JSON.

import { ARRAY_CLASSES } from '../formula/operators';

/** A number that the loop's names give: a literal, one of the sizes that its guard passes, a property, or arithmetic. */
export type Estimate =
  | number
  | readonly ['name', number]
  | readonly ['.', Estimate, string | Estimate]
  // The length of a typed array, and 0 for anything else.
  | readonly ['elements', Estimate]
  | readonly ['+' | '-' | '*' | '/', Estimate, Estimate];

/** About how often a loop turns, and the same for each loop right within it. */
export type Count = readonly [turns: Estimate | null, ...inner: Count[]];

/** A loop over all the elements of an array, which is taken whole or not at all. */
export type Iteration = 'values' | 'forEach' | 'map' | 'reduce';

/** In the source of such a loop, the names of its index and of what `map` or `reduce` gives. */
export const [INDEX, RESULT] = ['index$lanewise', 'result$lanewise'];

/** Where its author wrote a loop. It has a file only if a source map leads to another. */
export interface Place {
  readonly file?: string;
  readonly line: number;
}

interface Located extends Place {
  /** Among the file's, the loop around it whose site speaks for it, or wakes it. */
  readonly outer?: number | undefined;
}

export interface Candidate extends Located {
  /** `for (; test; update) body`, after the loop's own labels. For `reduce`, it starts with the initial value, if there is one. */
  readonly source: string;
  /** The labels around it that it may jump to. */
  readonly labels?: readonly string[];
  /** The guard passes their values in this order, but for the globals, which come last. */
  readonly names: readonly string[];
  /** The names that the loop assigns. The guard takes their new values in this order. */
  readonly written: readonly string[];
  /** Those of them that nothing reads after the loop. */
  readonly dead?: readonly string[];
  /** The names that each turn has to itself, though it does not declare them, or does so with `var`. The guard leaves them alone. */
  readonly locals?: readonly string[];
  /** Of the names that a function may see too, and that may change. read/sharing.ts explains these. */
  readonly tags?: readonly (readonly [name: string, tag: number])[];
  /** The functions that surely have some of those very variables. */
  readonly helpers?: readonly (readonly [name: string, ...common: string[]])[];
  /** Whether any function at all may see what the loop assigns, as in a file with `with` or `eval`. */
  readonly sharesWritten?: boolean;
  readonly count: Count;
  /** Of a loop whose guard tests its trip: whether it calls any function but those of `Math`. */
  readonly hasCalls?: boolean;
  readonly isApproximate?: boolean;
  readonly iteration?: Iteration;
}

/** In a function's list of outside values, what follows for each that has a tag. It has a setter if the function assigns it. */
export type Share = readonly [position: number, tag: number, setter?: (value: unknown) => void];

/** A loop that its text alone rules out has only a reason. */
export type Description = Candidate | (Located & { readonly reason: string });

/** The classes of the arrays that a turn may make. Not every runtime has `Float16Array`. */
export const ARRAYS = ARRAY_CLASSES.filter((name) => name !== 'Float16Array');

/** The names that a loop may read though its file does not declare them. */
export const GLOBALS = [
  'Math',
  'Number',
  'NaN',
  'Infinity',
  'undefined',
  'isNaN',
  'isFinite',
  'exports',
  'BigInt',
  ...ARRAYS,
];

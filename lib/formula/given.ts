// What one call gives a formula: its arguments, and the outside values that its lists return now.

import { classNameOf } from '../elements/types';
import { wrongKind } from '../errors';
import { kindOf } from '../kinds';
import { type Assumption, type Dialect, type Formula, type ListPlace, OUTSIDE, type Path } from './formula';
import { type Helper, helperIn, isKernel, type List, textOf } from './helpers';

const TEXTS = new WeakMap<object, string>();

/** The name by which a formula knows one of the language's own functions, such as 'Math.sqrt'. */
export function builtinNameOf(source: Helper['source']): string | undefined {
  const [, name] = /^function (\w+)\(\) \{\s*\[native code\]/.exec(textOf(source)) ?? [];
  if (name === undefined) return undefined;
  const owners = Object.entries({ 'Math.': Math, 'Number.': Number, '': globalThis });
  const [prefix = 'another '] = owners.find(([, owner]) => Reflect.get(owner, name) === source) ?? [];
  return prefix + name;
}

function textsOf(given: object): string {
  if (!TEXTS.has(given)) {
    const { source, lists } = helperIn(given);
    TEXTS.set(given, isKernel(given) ? 'kernel' : (builtinNameOf(source) ?? [source, ...lists].map(textOf).join('\0')));
  }
  return TEXTS.get(given) as string;
}

/** A subclass may iterate over other items than its subscripts give. The built-in iterators of all realms have this name. */
const iteratesInOrder = (list: unknown): boolean => (list as unknown[])[Symbol.iterator]?.name === 'values';

/** All that a formula's terms can depend on, of an outside value. A function's sort is its text, and that of its lists. */
export function sortOf(value: unknown): string {
  if (value === undefined || value === null) return `${value}`;
  if (typeof value === 'function') return textsOf(value);
  if (typeof value !== 'object') return 'scalar';
  if (classNameOf(value)) return iteratesInOrder(value) ? 'table' : 'object';
  if (!Array.isArray(value)) return kindOf(value) === 'Math' ? 'Math' : 'object';
  if (!iteratesInOrder(value)) return 'object';
  return value.length > 0 && value.every((each) => typeof each === 'number') ? 'table' : `array of ${value.length}`;
}

export class Given {
  readonly #outside: (readonly unknown[])[] = [];

  /** Without `args`, as before the first call, every argument is taken to be there. */
  constructor(
    readonly fn: string,
    readonly lists: NonNullable<Formula['lists']>,
    readonly args?: readonly unknown[],
    readonly hasColumns?: Dialect['hasColumns'],
  ) {}

  /** What each list gives. */
  get outside(): (readonly unknown[])[] {
    for (let number = 0; number < this.lists.length; number++) this.#valuesOf(number);
    return this.#outside;
  }

  listAt(place: List | ListPlace): List {
    if (typeof place === 'function') return place;
    return helperIn(this.valueAt({ parameter: OUTSIDE, keys: place.keys }) as object).lists[place.position];
  }

  #valuesOf(number: number): readonly unknown[] {
    const values = this.#outside[number] ?? this.listAt(this.lists[number])();
    if (!Array.isArray(values)) throw wrongKind(this.fn, 'what uses returns', 'an array', values);
    this.#outside[number] = values;
    return values;
  }

  /** As `?.` finds it. The search ends at an argument that has columns. */
  valueAt({ parameter, keys }: Path): unknown {
    const isOutside = parameter === OUTSIDE;
    let value: unknown = isOutside ? this.#valuesOf(Number(keys[0])) : this.args?.[parameter];
    for (let i = Number(isOutside); i < keys.length && (isOutside || !this.hasColumns?.(value)); i++)
      value = (value as Record<string, unknown> | undefined)?.[keys[i]];
    return value;
  }

  /** Of an argument, only one thing counts: whether it is undefined, null, or there. */
  sortAt(path: Path): string {
    const value = this.valueAt(path);
    if (path.parameter === OUTSIDE) return sortOf(value);
    return this.args && (value === undefined || value === null) ? `${value}` : 'present';
  }

  /** In the parser's order, an assumption is tested only once those hold that lead to its value. */
  holdAll(assumptions: readonly Assumption[]): boolean {
    for (let i = 0; i < assumptions.length; i++) if (!this.#holds(assumptions[i])) return false;
    return true;
  }

  #holds(assumption: Assumption): boolean {
    if ('sort' in assumption) return this.sortAt(assumption) === assumption.sort;
    return this.listAt(assumption.place) === this.listAt(this.lists[assumption.list]);
  }
}

// The running program's values, as a loop is read. A number becomes a term, and an object something that gives terms.
// Whatever the reading learns of them becomes a check of the entry.

import { classNameOf } from '../../elements/types';
import type { Operation, Spot, Term } from '../../formula/formula';
import { sourceOf } from '../../formula/parse/build-tools';
import type { Reader } from '../../formula/parse/reader';
import { type Live, NULL, type Value, type Variable } from '../../formula/parse/values';
import type { Candidate } from '../description';
import { Declined, type Services, UNREADABLE } from '../outcome';
import type { Entry } from './entry';
import { type Expressions, NOWHERE } from './expressions';
import type { Guesses } from './guesses';
import { Memory } from './memory';
import { Sharing } from './sharing';

const MAX_QUOTED = 60;

/** Some of the user's text, for a reason. */
export function quote(at: Spot): string {
  const text = sourceOf(at).replace(/\s+/g, ' ');
  return `\`${text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}…` : text}\``;
}

export function decline(reason: string): never {
  throw new Declined(reason);
}

/** Something outside the loop that a turn may assign. */
export interface Slot {
  readonly name: string;
  readonly variable: Variable;
  /** Puts a number or a boolean there once lanes have run. */
  assign(value: unknown, values: readonly unknown[], results: unknown[]): void;
  readonly isDead?: boolean;
}

export type ObjectKind = 'function' | 'typed' | 'view' | 'array' | 'object';

export interface Setting {
  readonly services: Services;
  readonly loop: Candidate;
  readonly guesses: Guesses | undefined;
  liveOf(world: World, kind: ObjectKind, step: number, name: string): Live;
}

export class World {
  readonly memory: Memory;
  readonly sharing: Sharing;
  readonly slots: Slot[] = [];
  /** What can only be judged once the whole loop has been read. */
  readonly lastChecks: (() => void)[] = [];
  readonly writtenKeys = new Set<string>();
  readonly entry: Entry;
  readonly #values = new Map<number, Value>();

  constructor(
    readonly reader: Reader,
    readonly expressions: Expressions,
    readonly setting: Setting,
  ) {
    this.entry = expressions.entry;
    this.memory = new Memory(reader, expressions);
    this.sharing = new Sharing(setting.loop, reader.place.scope, this.entry);
  }

  /** `name` says how the loop got there, as in `image.width`. */
  valueAt(step: number, name: string): Value {
    if (!this.#values.has(step)) this.#values.set(step, this.#meet(step, name));
    return this.#values.get(step) as Value;
  }

  /** A variable that cannot be assigned. Its value is fetched only if the loop reads it. */
  constantAt(stepOf: () => number, name: string): Variable {
    const fetch = (): Value => this.valueAt(stepOf(), name);
    return {
      access: 'outside',
      origin: name,
      get value() {
        return fetch();
      },
    };
  }

  #meet(step: number, name: string): Value {
    const [{ entry }, { terms }, { isProxy }] = [this, this.reader, this.setting.services];
    // A typed array has a check of its class, which implies this one.
    const sort = classNameOf(entry.values[step]) ? 'typed' : entry.sortAt(step, (value) => sortOf(value, isProxy));
    switch (sort) {
      case 'number':
        return this.#numberAt(step, name);
      case 'boolean':
        return terms.constant(entry.pin<boolean>(step));
      case 'string':
        return { kind: 'string', text: entry.pin<string>(step) };
      case 'undefined':
        return terms.undefined;
      case 'null':
        return NULL;
      case 'unreadable':
        return decline(`\`${name}\` is a Proxy, or comes from a getter`);
      case 'bigint':
        return this.#givenAt(step);
      case 'symbol':
        return decline(`\`${name}\` is a symbol`);
      default: {
        // Two names for one object must stay so, and two objects must stay two.
        const first = entry.sortAt(step, firstStepOf);
        return first < step ? this.valueAt(first, name) : this.setting.liveOf(this, sort, step, name);
      }
    }
  }

  #numberAt(step: number, name: string): Term {
    const [{ terms }, value] = [this.reader, this.entry.values[step] as number];
    if (this.setting.guesses?.takes(name, value)) return terms.constant(this.entry.pin<number>(step));
    return this.#givenAt(step);
  }

  /** A number that is compared with a constant is likely to be a mode, as in `bits === 24`, however large it is. */
  settle(test: Term): Term {
    const [a, b] = test.kind === 'operation' ? test.args : [];
    if (a?.kind !== 'operation' || a.operator !== 'given' || b.kind !== 'constant') return test;
    const step = this.expressions.stepOf(this.expressions.of(test));
    const isSteady = this.setting.guesses?.takes(
      `${quote((test as Operation).at)} ${b.value}`,
      Number(this.entry.values[step]),
    );
    return isSteady ? this.reader.terms.constant(this.entry.sortAt(step, Boolean)) : test;
  }

  #givenAt(step: number): Term {
    return this.expressions.describe(this.reader.terms.make('given', [], NOWHERE), { value: step });
  }
}

const firstStepOf = (value: unknown, values: readonly unknown[]): number => values.indexOf(value);

function sortOf(value: unknown, isProxy: Services['isProxy']) {
  const type = typeof value;
  if (value === UNREADABLE) return 'unreadable';
  if (type !== 'object' && type !== 'function') return type;
  if (value === null) return 'null';
  if (ArrayBuffer.isView(value)) return classNameOf(value) ? 'typed' : 'view';
  if (isProxy(value)) return 'unreadable';
  return type === 'function' ? type : Array.isArray(value) ? 'array' : 'object';
}

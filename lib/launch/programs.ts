// The one cache of programs. It is a tree, with a level for the kind of each input.

import { BYTE_MASK } from '../checks/masks';
import { readStoring } from '../checks/stored';
import { STORED, type Stored } from '../elements/stored';
import type { Compiled, CompiledGrouping, CompiledReduction } from '../formula/compile';
import type { Formula } from '../formula/formula';
import type { ArrayInput, Input, Roles } from '../formula/inputs';
import type { Precision } from '../formula/lower/functions';
import type { TypedFormula } from '../formula/lower/index';
import { needsCount } from '../reduce/kinds';
import type { Request } from '../reduce/request';
import type { StoreOptions } from '../types';
import { compiler } from './compiler';
import { Variants } from './variants';

/** Equal kinds are one object. */
export type Kind = Stored | Exclude<Input, ArrayInput>;
export type Role = keyof Roles;

export interface Source {
  readonly formula: Formula;
  readonly precision: Precision;
  readonly storeOptions: StoreOptions;
  readonly isPlanar: boolean;
}

interface Branch {
  readonly kind: Kind;
  readonly role: Role | undefined;
  readonly programs: Programs;
}

/** Those of one formula, for one list of inputs. A kernel meets few kinds, so a search beats a hash. */
export class Programs {
  readonly #branches: Branch[] = [];
  readonly #storing: { readonly type: unknown; readonly variants: Variants<Compiled> }[] = [];
  /** By a request's key. */
  readonly #reducing: Variants<CompiledReduction>[][] = [[], []];
  readonly #grouping: Variants<CompiledGrouping>[][] = [[], []];
  #counting: Variants<CompiledGrouping> | undefined;

  constructor(
    readonly source: Source,
    readonly inputs: readonly Input[] = [],
    readonly roles: Roles = {},
  ) {}

  /** The programs with one more input. All arrays at one level must have the same `components`. */
  after(kind: Kind, components = 1, role?: Role): Programs {
    const branches = this.#branches;
    for (let i = 0; i < branches.length; i++)
      if (branches[i].kind === kind && branches[i].role === role) return branches[i].programs;
    const input = typeof kind === 'string' || 'words' in kind ? kind : { type: kind, components };
    const roles = role ? { ...this.roles, [role]: this.inputs.length } : this.roles;
    const programs = new Programs(this.source, [...this.inputs, input], roles);
    branches.push({ kind, role, programs });
    return programs;
  }

  /** With the request's mask as a last column, if it has one. */
  masked({ mask }: Pick<Request, 'mask'>): Programs {
    return mask ? this.after(mask.offset === BYTE_MASK ? STORED.uint8 : 'bits', 1, 'mask') : this;
  }

  get #typed(): TypedFormula {
    return { formula: this.source.formula, precision: this.source.precision, inputs: this.inputs, roles: this.roles };
  }

  /** Without a type, that follows from the results. */
  storing(fn: string, type: Stored | 'bits' | undefined): Variants<Compiled> {
    const known = this.#storing;
    for (let i = 0; i < known.length; i++) if (known[i].type === type) return known[i].variants;
    const [typed, { storeOptions, isPlanar }] = [this.#typed, this.source];
    const destination = { fn, type, isPlanar, storingFor: (stored: Stored) => readStoring(fn, stored, storeOptions) };
    const variants = new Variants(typed, (variant) => compiler().compile(typed, variant, destination), true);
    known.push({ type, variants });
    return variants;
  }

  /** With `isRow`, an item's results all go into one. */
  reducing(request: Request, isRow = false): Variants<CompiledReduction> {
    const { key, kind, skipsNaN } = request;
    const known = this.#reducing[isRow ? 1 : 0];
    if (known[key]) return known[key];
    const typed = this.masked(request).#typed;
    // Among several, an extreme of no entries is the infinity that its ring starts with.
    const counts = isRow || typed.formula.results.length === 1 ? needsCount(kind) : kind.divides;
    const reducing = { ending: kind.ending, skipsNaN, counts, isRow };
    known[key] = new Variants(typed, (variant) => compiler().compileReduction(typed, variant, reducing));
    return known[key];
  }

  /** The inputs must have the keys, the number of groups, and any mask. With `counts`, sums count their entries. */
  grouping({ key, kind, skipsNaN }: Request, counts: boolean): Variants<CompiledGrouping> {
    const [known, typed] = [this.#grouping[Number(counts)], this.#typed];
    known[key] ??= new Variants(typed, (variant) =>
      compiler().compileGrouping(typed, variant, { ending: kind.ending, skipsNaN, counts }),
    );
    return known[key];
  }

  /** The formula's results are the keys, and are counted. */
  counting(): Variants<CompiledGrouping> {
    const typed = this.#typed;
    this.#counting ??= new Variants(typed, (variant) => compiler().compileGrouping(typed, variant, undefined));
    return this.#counting;
  }
}

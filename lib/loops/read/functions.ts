// A function of the running program. It is inlined by its text, so a new closure of the same text needs no new reading.
// If it has outside values, its probe or the directory hands them over.

import type { AnyNode, CallExpression, Function as FunctionNode, NewExpression } from 'acorn';
import { textOf } from '../../formula/helpers';
import { FUNCTIONS } from '../../formula/operators';
import { apply, inline } from '../../formula/parse/calls';
import { hasProbe, PROBE } from '../../formula/parse/guards';
import { entriesOf, keyOf, pathOf } from '../../formula/parse/outside';
import { readSyntax, withoutParentheses } from '../../formula/parse/syntax';
import { type Closure, type Namespace, Scope, type Value, type Variable } from '../../formula/parse/values';
import { ARRAYS, GLOBALS, type Share } from '../description';
import { UNREADABLE } from '../outcome';
import { LiveTypedArray } from './arrays';
import { bufferMethodOf, callOnBuffer } from './buffers';
import { isNative, LiveObject } from './objects';
import { isAccessor, LiveView } from './views';
import { decline, quote } from './world';

type AnyFunction = (...args: unknown[]) => unknown;

/** By the very function: its name among those that lanes have. */
const BUILTINS = new Map<unknown, string>(
  [
    ...[...FUNCTIONS].map(([name, { fold }]) => [name === 'Math.pow' ? Math.pow : fold, name] as const),
    ...ARRAYS.map((name) => [Reflect.get(globalThis, name), name] as const),
  ].filter(([builtin, name]) => isNative(builtin, name.replace(/.*\./, ''))),
);

/** A built-in function's name, or else the function's text. */
const sortOf = (value: unknown): string => BUILTINS.get(value) ?? textOf(value as AnyFunction);

/** `#x` for `(owner) => owner.#x`. */
function privateNameIn(entry: AnyNode | null): string[] | undefined {
  const node = entry && withoutParentheses(entry);
  const body = node?.type === 'ArrowFunctionExpression' ? node.body : undefined;
  return body?.type === 'MemberExpression' && body.property.type === 'PrivateIdentifier'
    ? [keyOf(body.property)]
    : undefined;
}

/** A `Share`, and where it stands among a function's outside values. */
interface Listed {
  readonly at: number;
  readonly tag: number;
  readonly isAssigned: boolean;
}

/** By the position of their variables. */
function sharesAmong(entries: readonly (AnyNode | null)[], values: readonly unknown[]): Map<number, Listed> {
  const shares = new Map<number, Listed>();
  for (const [at, entry] of entries.entries()) {
    if (entry?.type !== 'ArrayExpression') continue;
    const [position, tag, setter] = values[at] as Share;
    shares.set(position, { at, tag, isAssigned: setter !== undefined });
  }
  return shares;
}

function callOrGiveUp(list: unknown): unknown {
  try {
    return (list as AnyFunction)();
  } catch {
    // One of its names has no value yet.
    return UNREADABLE;
  }
}

export class LiveFunction extends LiveObject {
  #sort: string | undefined;
  #closure: Closure | undefined;

  override call(self: Value | undefined, args: readonly Value[], at: CallExpression | NewExpression): Value {
    const { reader, entry } = this.world;
    this.#sort ??= entry.sortAt(this.step, sortOf);
    const isClass = ARRAYS.includes(this.#sort);
    if (isClass && !(this.part('prototype', at) as LiveObject).hasMethod('fill', 'fill'))
      decline('`fill` has been replaced');
    if (isClass || FUNCTIONS.has(this.#sort)) return apply(reader, { kind: 'builtin', name: this.#sort }, args, at);
    if (at.type === 'NewExpression') return decline(`${quote(at)} is nothing that lanes can do`);
    const [, name] = /^function (\w*)\(\) \{\s*\[native code\]\s*\}$/.exec(this.#sort) ?? [];
    const method = self instanceof LiveTypedArray && self.className === 'Uint8Array' && bufferMethodOf(this.#sort);
    if (method) return callOnBuffer(self, method, args, at);
    if (name === undefined) {
      this.#closure ??= this.#closureOf(readSyntax(this.#sort).node);
      return inline(reader, this.#closure, args, at, self);
    }
    if (name === 'call' && self) return apply(reader, self, args.slice(1), at, args[0]);
    if (isAccessor(name) && self instanceof LiveView) return self.access(name, args, at);
    const [target, boundSelf, ...first] =
      this.#boundParts() ?? decline(`${quote(at.callee)} is a built-in function that lanes do not have`);
    return apply(reader, target, [...first, ...args], at, boundSelf);
  }

  #boundParts(): Value[] | undefined {
    const [{ world, step, name }, { targetOf }] = [this, this.world.setting.services];
    const parts = world.entry.add(`parts of ${step}`, (values) => targetOf(values[step] as object));
    const count = world.entry.assume(`count of ${parts}`, (values) => (values[parts] as unknown[] | undefined)?.length);
    return count === undefined
      ? undefined
      : Array.from({ length: count }, (_, i) => world.valueAt(this.#itemOf(parts, i), `${name}, part ${i}`));
  }

  #itemOf(list: number, position: number): number {
    return this.world.entry.add(`${list} item ${position}`, (values) => (values[list] as unknown[])[position]);
  }

  /** The step of the function that gives its outside values, if there is one. */
  #listOf(node: FunctionNode): number | undefined {
    const [{ step }, { entry }, { listOf }] = [this, this.world, this.world.setting.services];
    const probes = hasProbe(node) && node.params.map(() => PROBE);
    if (probes)
      return entry.add(`list of ${step}`, (values) => Reflect.apply(values[step] as AnyFunction, undefined, probes));
    if (!listOf(entry.values[step] as object)) return undefined;
    const list = entry.add(`list of ${step}`, (values) => listOf(values[step] as object));
    // Another file may have a function of the same text.
    entry.sortAt(list, (value) => value && textOf(value as AnyFunction));
    return list;
  }

  #writableAt(step: number, share: number, name: string): Variable {
    const variable: Variable = { value: this.world.valueAt(step, name), access: 'writable', origin: {} };
    this.world.slots.push({ name, variable, assign: (value, values) => (values[share] as Share)[2]?.(value) });
    return variable;
  }

  /** For an entry of its outside values. */
  #variableAt(outside: number, position: number, name: string, share: Listed | undefined): Variable {
    const { world, step } = this;
    const tag = share?.tag;
    const stepOf = (): number => {
      if (world.setting.loop.sharesWritten && !GLOBALS.includes(name))
        decline(`\`${this.name}\` may read a variable that the loop assigns`);
      if (tag !== undefined && !world.sharing.admits(step, tag, share?.isAssigned === true))
        decline(`\`${this.name}\` may share \`${name}\` with the loop or another function, and one of them assigns it`);
      return this.#itemOf(outside, position);
    };
    return (
      (tag === undefined ? undefined : world.sharing.variableOfLoop(step, tag)) ??
      (share?.isAssigned
        ? this.#writableAt(stepOf(), this.#itemOf(outside, share.at), name)
        : world.constantAt(stepOf, name))
    );
  }

  #closureOf(node: FunctionNode): Closure {
    const [{ world }, scope, list] = [this, new Scope(), this.#listOf(node)];
    if (list === undefined) return { kind: 'function', node, scope };
    const entries = entriesOf(world.entry.values[list] as AnyFunction);
    const paths = entries.map((entry) => pathOf(entry) ?? privateNameIn(entry) ?? []);
    const [names, { arePlainGlobals }] = [
      paths.flat().filter((name) => name !== 'Math' && GLOBALS.includes(name)),
      world.setting.services,
    ];
    const outside = world.entry.add(
      `values of ${list}`,
      (values) => arePlainGlobals(names) && callOrGiveUp(values[list]),
    );
    if (!world.entry.sortAt(outside, Array.isArray)) decline(`\`${this.name}\` names a variable that has no value yet`);

    const shares = sharesAmong(entries, world.entry.values[outside] as unknown[]);
    for (const [i, path] of paths.entries()) {
      const variable = this.#variableAt(outside, i, path.join('.'), shares.get(i));
      if (path.length === 1) scope.variables.set(path[0], variable);
      if (path.length === 2) namespaceIn(scope, path[0]).members.set(path[1], variable.value);
    }
    return { kind: 'function', node, scope };
  }
}

/** Bundlers write an import as a member of such a name. */
function namespaceIn({ variables }: Scope, name: string): Namespace {
  if (!variables.has(name))
    variables.set(name, { value: { kind: 'namespace', name, members: new Map() }, access: 'outside', origin: name });
  return variables.get(name)?.value as Namespace;
}

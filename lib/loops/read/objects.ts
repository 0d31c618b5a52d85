// An object of the running program. Its properties are read at the entry, and a turn may assign those that it has.

import type { CallExpression, MemberExpression, NewExpression } from 'acorn';
import type { Spot, Term } from '../../formula/formula';
import { textOf } from '../../formula/helpers';
import type { Key, Live, Value, Variable } from '../../formula/parse/values';
import { UNREADABLE } from '../outcome';
import { decline, quote, type World } from './world';

/** Whether it is the engine's own function of that name, in any realm. */
export const isNative = (value: unknown, name: string): boolean =>
  typeof value === 'function' && textOf(value as () => void).replace(/\s+/g, '') === `function${name}(){[nativecode]}`;

/** A module's namespace calls its entries writable, though they are not. */
const isWritable = (owner: object, key: string): boolean =>
  Object.getOwnPropertyDescriptor(owner, key)?.writable === true &&
  (Object.isExtensible(owner) || Object.getPrototypeOf(owner) !== null);

export class LiveObject implements Live {
  readonly kind = 'live';
  readonly #properties = new Map<string, Variable>();
  protected isAssigned = false;

  constructor(
    readonly world: World,
    readonly step: number,
    readonly name: string,
  ) {}

  isSequence(): boolean {
    return false;
  }

  call(_self: Value | undefined, _args: readonly Value[], at: CallExpression | NewExpression): Value {
    return decline(`${quote(at.callee)} is no function`);
  }

  /** Whether the object has the built-in method `name` under `key`. */
  hasMethod(key: string | symbol, name: string): boolean {
    const [{ step }, { propertyOf }] = [this, this.world.setting.services];
    return this.world.entry.assume(`${step} has ${String(key)}`, (values) =>
      isNative(propertyOf(values[step] as object, key), name),
    );
  }

  part(key: Key, at: Spot): Value {
    if (typeof key === 'object' && key.kind !== 'constant') return this.entryAt(key, at);
    if ((at as MemberExpression).property?.type === 'PrivateIdentifier') return this.#privatePart(`${key}`, at);
    return this.#property(typeof key === 'object' ? `${key.value}` : `${key}`).value;
  }

  /** For a subscript that is no constant. */
  protected entryAt(key: Term, at: Spot): Value {
    const [{ world, step }, { propertyOf }] = [this, this.world.setting.services];
    const subscript = world.expressions.of(key);
    if (subscript.loop) world.reader.terms.refuse(at, 'a subscript of this must not change from turn to turn', key);
    const keyStep = world.expressions.stepOf(subscript);
    this.requireUnassigned(at);
    const lookUp = (values: readonly unknown[]): unknown => {
      const [owner, name] = [values[step] as object, `${values[keyStep]}`];
      const value = propertyOf(owner, name);
      // An inherited one might be assigned under another name.
      return value === undefined || Object.hasOwn(owner, name) ? value : UNREADABLE;
    };
    return world.valueAt(world.entry.add(`${step}[${keyStep}]`, lookUp), quote(at).slice(1, -1));
  }

  protected requireUnassigned(at: Spot): void {
    this.world.lastChecks.push(() => this.isAssigned && decline(`${quote(at)} may be something that the loop assigns`));
  }

  /** The guard passes a function that reads the field, since only its class may. */
  #privatePart(key: string, at: Spot): Value {
    const [{ world, step }, getter] = [this, this.world.reader.place.scope.find(key)?.value];
    if (!(getter instanceof LiveObject)) return decline(`${quote(at)} may be a getter`);
    const getterStep = getter.step;
    const read = (values: readonly unknown[]): unknown => {
      try {
        return (values[getterStep] as (owner: unknown) => unknown)(values[step]);
      } catch {
        return UNREADABLE;
      }
    };
    return world.valueAt(world.entry.add(`${step} private ${getterStep}`, read), `${this.name}.${key}`);
  }

  #property(key: string): Variable {
    const [{ world, step }, { propertyOf }] = [this, this.world.setting.services];
    if (!this.#properties.has(key)) {
      const name = /^\d/.test(key) ? `${this.name}[${key}]` : `${this.name}.${key}`;
      const own = world.entry.add(`${step}.${key}`, (values) => propertyOf(values[step] as object, key));
      const variable: Variable = { value: world.valueAt(own, name), access: 'writable', origin: {} };
      this.#properties.set(key, variable);
      world.slots.push({
        name,
        variable,
        assign(value, values) {
          (values[step] as Record<string, unknown>)[key] = value;
        },
      });
      const isOwn = (values: readonly unknown[]): boolean =>
        values[own] === undefined || Object.hasOwn(values[step] as object, key);
      world.lastChecks.push(() => {
        if (world.writtenKeys.has(key) && !world.entry.assume(`${step} owns ${key}`, isOwn))
          decline(`\`${name}\` is inherited, and the loop assigns a property of that name`);
      });
    }
    return this.#properties.get(key) as Variable;
  }

  assign(key: Key, value: Value, at: Spot): void {
    const { world, step } = this;
    if (typeof key === 'object' && key.kind !== 'constant')
      world.reader.terms.refuse(at, 'only a typed array takes stores at a subscript that changes', key);
    const name = typeof key === 'object' ? `${(key as { value: unknown }).value}` : `${key}`;
    const isPlain = name !== 'length' && !name.startsWith('#');
    if (!isPlain || !world.entry.assume(`${step} takes ${name}`, (values) => isWritable(values[step] as object, name)))
      decline(`${quote(at)} is no plain property that its object already has`);
    this.isAssigned = true;
    world.writtenKeys.add(name);
    world.reader.write(this.#property(name), value);
  }
}

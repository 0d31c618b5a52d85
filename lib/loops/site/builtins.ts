// Looks at a program's values without running any of its code: no getter, and no trap of a Proxy.

import { UNREADABLE } from '../outcome';
import { host } from './host';

const { getOwnPropertyDescriptor, getPrototypeOf, is } = Object;
const { apply } = Reflect;
const { isView } = ArrayBuffer;
const { toString: textOf } = Function.prototype;

/** Whether it is the engine's own function of that name, in any realm. */
export const isBuiltin = (value: unknown, name: string): boolean =>
  typeof value === 'function' &&
  apply(textOf, value, []).replace(/\s+/g, ' ').trim().replace('get ', '') === `function ${name}() { [native code] }`;

const getterOfTypedArrays = (key: PropertyKey): (() => unknown) =>
  getOwnPropertyDescriptor(getPrototypeOf(Int8Array.prototype), key)?.get as () => unknown;
const [getClassName, getLength] = [Symbol.toStringTag, 'length'].map(getterOfTypedArrays);

/** The real length of a typed array, whatever its property says. It spares the walk along prototypes that `propertyOf` takes. */
export const elementsIn = (value: unknown): unknown =>
  apply(getClassName, value, []) === undefined ? undefined : apply(getLength, value, []);

const SIZES: readonly PropertyKey[] = ['length', 'byteLength', 'byteOffset'];
const sizeGetters = new WeakSet<object>();

function throughGetter(owner: object, key: PropertyKey, get: (() => unknown) | undefined): unknown {
  if (!get || !isView(owner) || !SIZES.includes(key)) return UNREADABLE;
  if (!sizeGetters.has(get) && !isBuiltin(get, key as string)) return UNREADABLE;
  sizeGetters.add(get);
  try {
    return apply(get, owner, []);
  } catch {
    // A DataView throws once its buffer is gone.
    return UNREADABLE;
  }
}

/** `owner[key]`, or else `UNREADABLE`. */
export function propertyOf(owner: object, key: PropertyKey): unknown {
  for (let holder = owner; holder !== null; holder = getPrototypeOf(holder)) {
    if (host.isProxy(holder)) return UNREADABLE;
    const property = getOwnPropertyDescriptor(holder, key);
    if (property) return 'value' in property ? property.value : throughGetter(owner, key, property.get);
  }
  return undefined;
}

/** Undefined also if `owner` is no object, or if `key` would have to be converted. */
export const propertyOfAny = (owner: unknown, key: unknown): unknown =>
  typeof owner === 'object' && owner !== null && (typeof key === 'string' || typeof key === 'number')
    ? propertyOf(owner, key)
    : undefined;

/** Whether none of these globals is a getter. */
export function arePlainGlobals(names: readonly string[]): boolean {
  for (let i = 0; i < names.length; i++) if (getOwnPropertyDescriptor(globalThis, names[i])?.get) return false;
  return true;
}

/** The engine computes with these itself, and must not call what a program has put in their place. */
const NEEDED = 'abs ceil floor fround imul log2 max min round trunc'.split(' ');
const checked: unknown[] = [];
const REAL_MATH = Math;

/** The name of one that is replaced, if any is. */
export function replacedBuiltin(): string | undefined {
  if (getOwnPropertyDescriptor(globalThis, 'Math')?.value !== REAL_MATH) return 'Math';
  for (let i = 0; i < NEEDED.length; i++) {
    const value = getOwnPropertyDescriptor(REAL_MATH, NEEDED[i])?.value;
    if (!(value && is(value, checked[i])) && !isBuiltin(value, NEEDED[i])) return `Math.${NEEDED[i]}`;
    checked[i] = value;
  }
  return undefined;
}

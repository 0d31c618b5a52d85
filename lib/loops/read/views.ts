// A `DataView` of the running program.

import type { CallExpression } from 'acorn';
import { intrinsic } from '../../elements/types';
import { conditionOf } from '../../formula/parse/conditions';
import type { Value } from '../../formula/parse/values';
import { Bytes, type Field } from './bytes';
import { LiveObject } from './objects';
import { decline, quote, type World } from './world';

const ACCESSOR = /^(get|set)(Int|Uint|Float)(8|16|32|64)$/;

export const isAccessor = (name: string): boolean => ACCESSOR.test(name) && !name.endsWith('Float16');

const [getBuffer, getOffset, getLength] = ['buffer', 'byteOffset', 'byteLength'].map((key) =>
  intrinsic<never>(key, DataView.prototype),
);

function bytesOf(view: unknown): Uint8Array {
  try {
    return new Uint8Array(getBuffer.call(view), getOffset.call(view), getLength.call(view));
  } catch {
    // Its buffer is gone, so every access is outside.
    return new Uint8Array(0);
  }
}

export class LiveView extends LiveObject {
  readonly #bytes: Bytes;

  constructor(world: World, step: number, name: string) {
    super(world, step, name);
    this.#bytes = new Bytes(world, step, bytesOf);
  }

  /** Carries out one of the built-in getters and setters. */
  access(name: string, args: readonly Value[], at: CallExpression): Value {
    const { reader } = this.world;
    const [{ terms }, [, verb, kind, bits]] = [reader, ACCESSOR.exec(name) as string[]];
    const argumentAt = (i: number): Value => args[i] ?? terms.undefined;
    const width = Number(bits) / 8;
    const isLittle = width === 1 || terms.truthOf(conditionOf(reader, argumentAt(verb === 'get' ? 1 : 2), at));
    if (isLittle === undefined) return decline(`the byte order of ${quote(at)} is not the same in all turns`);
    const field: Field = { kind: kind as Field['kind'], width, isLittle };
    if (verb === 'get') return this.#bytes.read(field, argumentAt(0), at);
    this.#bytes.write(field, argumentAt(0), argumentAt(1), at);
    return terms.undefined;
  }
}

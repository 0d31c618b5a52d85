// Prepared programs, and the modules that are generated for them. native/binding/wasm/prepare.cc is the other end.

import { compile, type Entry, type Instance, NO_ROOM, type Prepared } from './module';

/** What preparing usually takes at most, for each byte of a program. */
const ROOM_PER_BYTE = 128;
const LEAST_ROOM = 2 ** 16;
const EMPTY_MODULE = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);

function compiledOrNot(bytes: Uint8Array): object | undefined {
  try {
    return compile(bytes);
  } catch {
    return undefined;
  }
}

/** A program as C++ left it in memory, from the address `base` on. */
export class Image {
  /** That of the instance which is not collected. Others make theirs for each call. */
  #entry: Entry | undefined;

  constructor(
    readonly bytes: Uint8Array,
    readonly prepared: Prepared,
    readonly module: object | undefined,
  ) {}

  install(instance: Instance, base: number, isResident: boolean): void {
    instance.bytes.set(this.bytes, base);
    if (!this.module) return;
    const entry = (isResident && this.#entry) || instance.entryOf(this.module);
    if (isResident) this.#entry = entry;
    instance.setEntry(this.prepared.entrySlot, entry);
  }
}

/** It stands in the place of the addon's handle, and lives as long as its kernel. */
export interface Handle {
  readonly words: Uint32Array;
  /** Interpreted, and generated. */
  readonly images: (Image | undefined)[];
}

export class Programs {
  wantsCode = false;
  /** A Content Security Policy may allow the main module alone, and workerd compiles only while it starts. */
  #isRefused = false;

  constructor(
    readonly base: number,
    readonly instanceFor: (bytes: number) => Instance,
  ) {}

  get generates(): boolean {
    return this.wantsCode && !this.#isRefused;
  }

  imageOf(handle: Handle): Image {
    const variant = Number(this.generates);
    handle.images[variant] ??= this.#prepare(handle.words, this.generates);
    return handle.images[variant];
  }

  #prepare(words: Uint32Array, generates: boolean, room = LEAST_ROOM + ROOM_PER_BYTE * words.byteLength): Image {
    const instance = this.instanceFor(this.base + room + words.byteLength);
    instance.words.set(words, (this.base + room) / 4);
    try {
      instance.enter(({ prepare }) => prepare(this.base + room, words.length, generates, this.base, room));
    } catch (error) {
      if (error !== NO_ROOM) throw error;
      return this.#prepare(words, generates, 4 * room);
    }
    const prepared = instance.prepared as Prepared;
    const { imageEnd, moduleStart, moduleBytes } = prepared;
    const module =
      moduleBytes > 0 ? compiledOrNot(instance.bytes.subarray(moduleStart, moduleStart + moduleBytes)) : undefined;
    if (module || moduleBytes === 0) return new Image(instance.bytes.slice(this.base, imageEnd), prepared, module);
    // An engine that still compiles other modules has only found this one too large.
    this.#isRefused = !compiledOrNot(EMPTY_MODULE);
    return this.#prepare(words, false);
  }
}

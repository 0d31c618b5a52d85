// Puts values in order. Each comes as late as it can, and the deepest operand first, so that few wait in registers.
// But it stands outside every loop whose turns it does not depend on.

import type { Loop, Value } from './builder';
import type { Instruction, Name, Type } from './form';

/** A choice's condition goes last, since mask registers are few. */
const urgencyOf = ({ depth, result }: Value): number => (result[0] === 'm' ? -1 / (1 + depth) : depth);

export class Order {
  readonly instructions: Instruction[] = [];
  readonly #positions: number[] = [];
  readonly #variables = new Map<Value, number>();

  constructor(readonly loopEndedBy: (end: Value) => Loop) {}

  /** Takes the variables out of their loops that none of `roots` depends on. */
  dropUnusedVariables(roots: readonly Value[]): void {
    const [needed, loops] = [new Set(roots), new Set<Loop>()];
    for (const value of needed) {
      const loop = value.name === 'again' ? this.loopEndedBy(value) : undefined;
      const variable = value.name === 'carry' ? value.loop?.variables.get(value) : undefined;
      const own = loop ? [loop.enters, loop.goesOn, loop.limited, ...loop.inner] : [variable?.first, variable?.next];
      for (const need of [...value.operands, ...own]) if (typeof need === 'object') needed.add(need);
      if (loop) loops.add(loop);
    }
    for (const { variables } of loops)
      for (const carried of variables.keys()) if (!needed.has(carried)) variables.delete(carried);
  }

  #push(name: Name, type: Type, ...args: number[]): number {
    return this.instructions.push({ name, type, args }) - 1;
  }

  #isPlaced({ id }: Value): boolean {
    return this.#positions[id] !== undefined;
  }

  #positionOf(value: Value): number {
    this.place(value);
    return this.#positions[value.id];
  }

  /** Without recursion, since a chain can be thousands of values long. */
  place(wanted: Value): void {
    const pending = [wanted];
    for (let value = pending.at(-1); value; value = pending.at(-1)) {
      let next: Value | undefined;
      for (const operand of value.name === 'exit' ? value.operands.slice(0, 1) : value.operands)
        if (!this.#isPlaced(operand) && (!next || urgencyOf(operand) > urgencyOf(next))) next = operand;
      if (next) pending.push(next);
      else if (!this.#isPlaced(pending.pop() as Value)) this.#positions[value.id] = this.#write(value);
    }
  }

  #write(value: Value): number {
    const { name, type, operands, numbers } = value;
    if (name === 'again') return this.#writeLoop(this.loopEndedBy(value));
    if (name === 'carry' || name === 'exit')
      return this.#push('get', type, this.#variables.get(operands[1] ?? value) as number);
    return this.#push(name, type, ...operands.map(({ id }) => this.#positions[id]), ...numbers);
  }

  #needsOf({ enters, goesOn, limited, variables, inner }: Loop): Value[] {
    const carried = [...variables.values()].flatMap(({ first, next }) => [first, next]);
    return [enters, goesOn, limited, ...carried, ...inner].filter((each) => typeof each === 'object');
  }

  /** Places what the loop takes from outside, and gives all that lies within. */
  #placeAround(loop: Loop): Set<Value> {
    const needs = new Set(this.#needsOf(loop));
    const outer: Value[] = [];
    for (const value of needs) {
      if ((value.loop?.depth ?? 0) < loop.depth) outer.push(value);
      else
        for (const need of value.name === 'again' ? this.#needsOf(this.loopEndedBy(value)) : value.operands)
          needs.add(need);
    }
    for (const value of outer.sort((a, b) => b.depth - a.depth)) this.place(value);
    return needs;
  }

  #writeLoop(loop: Loop): number {
    const needs = this.#placeAround(loop);
    const { enters, goesOn, limited } = loop as Loop & { goesOn: Value };
    for (const [carried, { first }] of loop.variables)
      this.#variables.set(
        carried,
        this.#push('variable', carried.type, this.#positionOf(first), Number(carried.isShared)),
      );
    if (enters) this.#push('when', enters.result, this.#positionOf(enters));
    this.#push('loop', 'm32', loop.counter);
    if (typeof limited === 'object') this.#push('when', limited.result, this.#positionOf(limited));
    if (limited) this.#push('count', 'm32');
    if (typeof limited === 'object') this.#push('end', 'm32');
    for (const end of loop.inner) this.place(end);

    // Variables are assigned in reverse order of declaration: later ones tend to read earlier ones, whose old values
    // then need no copy.
    for (const [carried, { next }] of [...loop.variables].sort(
      ([a], [b]) => Number(a.isShared) - Number(b.isShared) || b.id - a.id,
    )) {
      const position = this.#positionOf(next as Value);
      if (needs.has(carried)) this.place(carried);
      this.#push('set', carried.type, this.#variables.get(carried) as number, position);
    }
    const end = this.#push('again', goesOn.result, this.#positionOf(goesOn));
    return enters ? this.#push('end', 'm32') : end;
  }
}

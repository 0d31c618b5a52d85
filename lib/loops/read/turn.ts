// Reads one turn of a marked loop, for the values of one entry, with the parser that formulas have.

import type { AnyNode, BlockStatement, ForStatement } from 'acorn';
import type { Operation, Term } from '../../formula/formula';
import { readCondition } from '../../formula/parse/conditions';
import { readExpression } from '../../formula/parse/expressions';
import { turn } from '../../formula/parse/loops';
import { Outside } from '../../formula/parse/outside';
import { Reader } from '../../formula/parse/reader';
import { Refusal } from '../../formula/parse/refusal';
import { readStatement } from '../../formula/parse/statements';
import { readSyntax } from '../../formula/parse/syntax';
import { Terms } from '../../formula/parse/terms';
import { isTerm, LOST, type Value, type Variable } from '../../formula/parse/values';
import { type Candidate, INDEX } from '../description';
import { LiveArray, LiveTypedArray } from './arrays';
import { Bigints } from './bigints';
import type { Entry } from './entry';
import { type Carry, type Expression, Expressions, type Loop } from './expressions';
import { LiveFunction } from './functions';
import { declareIteration } from './iterations';
import type { Cell, Occurrence } from './memory';
import { LiveObject } from './objects';
import { Types } from './types';
import { LiveView } from './views';
import { decline, quote, type Setting, type Slot, World } from './world';

/** A variable, a property or an element that outlives the turns, and that they change. */
export interface Track {
  readonly slot: Omit<Slot, 'variable'>;
  /** Undefined if it holds no number at first. Each turn then overwrites it without reading it. */
  readonly start: Carry | undefined;
  readonly next: Expression;
  readonly cell?: Cell;
}

/** An element whose subscript changes from turn to turn. */
export interface Store {
  readonly cell: Cell;
  /** Each turn of this loop was read as having an element of its own, even if its subscript proves to stand still. */
  readonly loop: Loop;
  readonly value: Expression;
  readonly isWritten: Expression;
}

export interface Turn {
  readonly expressions: Expressions;
  readonly loop: Loop;
  /** That loop, and those within it. */
  readonly loops: readonly Loop[];
  readonly test: Expression;
  /** Whether the turn leaves the loop: by `break`, `return` or `throw`, or for a label further out. */
  readonly stop: Expression;
  readonly tracks: readonly Track[];
  readonly stores: readonly Store[];
  readonly reads: ReadonlyMap<Expression, Occurrence>;
  /** The step that holds what `map` or `reduce` gives. */
  readonly result: number | undefined;
}

const CLASSES = { function: LiveFunction, typed: LiveTypedArray, view: LiveView, array: LiveArray, object: LiveObject };
const DIALECT = { isMarked: true };
const AROUND = 'around$lanewise';

/** The loop, and its own labels. It is parsed within what its jumps may lead to. */
function parse({ source, labels = [] }: Candidate): [ForStatement, string[], string] {
  const { node, text } = readSyntax(`function () { ${[...labels, AROUND].join(': ')}: for (;;) ${source}\n}`);
  let [inner] = (node.body as BlockStatement).body as AnyNode[];
  while (inner.type === 'LabeledStatement') inner = inner.body;
  const own: string[] = [];
  for (inner = (inner as ForStatement).body; inner.type === 'LabeledStatement'; inner = inner.body)
    own.push(inner.label.name);
  return [inner as ForStatement, own, text];
}

function declareNames(world: World, { names, written, dead = [] }: Candidate): void {
  const { reader, entry } = world;
  for (const [position, name] of names.entries()) {
    const result = written.indexOf(name);
    if (result < 0) {
      reader.place.scope.variables.set(
        name,
        world.constantAt(() => entry.ofGiven(position), name),
      );
      continue;
    }
    reader.declare(name, name, 'writable', world.valueAt(entry.ofGiven(position), name));
    const assign: Slot['assign'] = (value, _, results) => {
      results[result] = value;
    };
    world.slots.push({
      name,
      variable: reader.place.scope.find(name) as Variable,
      assign,
      isDead: dead.includes(name),
    });
  }
}

function readWith(world: World, candidate: Candidate, node: ForStatement, own: readonly string[]): Turn {
  const { reader, expressions, memory } = world;
  const { terms, flow } = reader;
  declareNames(world, candidate);
  const result = candidate.iteration && declareIteration(world, candidate.iteration, node);
  const leaving = [
    ...['break', 'return', 'throw', ...own.map((label) => `break ${label}`)],
    ...(candidate.labels ?? []).flatMap((label) => [`break ${label}`, `continue ${label}`]),
  ];
  const snapshot = (): Map<Variable, Value> => {
    const cells = [...memory.cells.values()].flatMap(({ value, isWritten }) => [value, isWritten]);
    return new Map([...world.slots.map(({ variable }) => variable), ...cells].map((each) => [each, each.value]));
  };
  let [starts, nexts, test, stop] = [snapshot(), snapshot(), terms.undefined, terms.undefined];

  // A turn starts with the test, so that JavaScript can go on after any number of them.
  const readAll = (): void => {
    starts = snapshot();
    for (const name of candidate.locals ?? []) reader.declare(name, name, 'writable', terms.undefined);
    test = readCondition(reader, node.test as AnyNode);
    const stops = flow.open(leaving);
    flow.within(['continue', ...own.map((label) => `continue ${label}`)], () => reader.run(node.body), node);
    if (flow.isDead) decline('its first turn leaves it');
    if (node.update) reader.read(node.update);
    // Lanes run no turn that stops, so what such a turn does is of no account.
    stop = stops.isLeft;
    stops.arrivals.length = 0;
    flow.close(node);
    nexts = snapshot();
  };
  const body = (): void => reader.inScope(readAll);
  const always = terms.constant(true);
  flow.open([]);
  const lesson = { carried: new Set<unknown>([...candidate.written, ...(candidate.iteration ? [INDEX] : [])]) };
  reader.inScope(() =>
    turn(reader, { node, labels: [], body, test: () => terms.constant(false), update() {} }, always, lesson, () => {}),
  );
  for (const check of world.lastChecks) check();

  const loops = terms.loops.map((again) => expressions.close(again as Operation));
  const nextOf = (variable: Variable): Expression => expressions.of(nexts.get(variable) as Term);
  // JavaScript runs the turn that leaves, which may read any variable on its way out.
  const mayLeave = terms.truthOf(stop) !== false;
  const trackOf = (given: Track['slot'], variable: Variable, cell?: Cell): Track[] => {
    const slot = mayLeave ? { ...given, isDead: false } : given;
    const [start, next] = [starts.get(variable), nexts.get(variable) as Value];
    // What is lost at both ends of a turn may have come from another variable.
    if (!start || (next === start && start !== LOST)) return [];
    if (start !== LOST) return [{ slot, start: expressions.of(start as Term) as Carry, next: nextOf(variable), cell }];
    if (slot.isDead) return [];
    if (!isTerm(next) && !['live', 'string', 'null'].includes(next.kind))
      decline(`\`${slot.name}\` is not always a number`);
    return [{ slot, start: undefined, next: isTerm(next) ? nextOf(variable) : expressions.constant(0) }];
  };
  const cells = [...memory.cells.values()].filter(({ value }) => nexts.has(value));
  return {
    expressions,
    loop: loops.at(-1) as Loop,
    loops,
    test: expressions.of(test),
    stop: expressions.of(stop),
    tracks: [
      ...world.slots.flatMap(({ variable, ...slot }) => trackOf(slot, variable)),
      ...cells.flatMap((cell) => (cell.value.loop ? [] : trackOf(slotOf(cell, expressions), cell.value, cell))),
    ],
    stores: cells.flatMap((cell) =>
      cell.value.loop
        ? {
            cell,
            loop: expressions.loopOf(cell.value.loop),
            value: nextOf(cell.value),
            isWritten: nextOf(cell.isWritten),
          }
        : [],
    ),
    reads: memory.reads,
    result,
  };
}

function slotOf({ table, old, at }: Cell, expressions: Expressions): Track['slot'] {
  const index = expressions.stepOf(old.args[0]);
  return {
    name: quote(at).slice(1, -1),
    assign(value, values) {
      table.arrayIn(values)[values[index] as number] = value as number;
    },
  };
}

/** The parser's own messages speak of formulas, and give advice that is for those. */
function reasonFor({ at, problem }: Refusal): string {
  if (!at) return problem.replace('the formula', 'a turn').replace(/;.*/, '');
  if ((at as AnyNode).type === 'Identifier' && problem.startsWith('this cannot be'))
    return `${quote(at)} is a global, or is named in a function whose file is not marked`;
  const isGeneral = /formula|lanes|option/.test(problem.replace(/[;.].*/s, ''));
  return isGeneral
    ? `${quote(at)} is nothing that lanes can do`
    : `of ${quote(at)}: ${problem.replace(/[;.] .*/s, '')}`;
}

export function readTurn(entry: Entry, setting: Omit<Setting, 'liveOf'>): Turn {
  try {
    const [node, own, text] = parse(setting.loop);
    const expressions = new Expressions(entry);
    const bigints = new Bigints(expressions);
    const types = new Types(expressions, bigints);
    const typeOf = (value: Value, at: AnyNode): string => types.of(value, at);
    const settle = (test: Term): Term => world.settle(test);
    const grammar = { expression: readExpression, statement: readStatement, operation: bigints.note, typeOf, settle };
    const reader = new Reader(new Terms(text, DIALECT), new Outside('lanewise', DIALECT, undefined), grammar);
    const liveOf: Setting['liveOf'] = (world, kind, step, name) => new CLASSES[kind](world, step, name);
    const world: World = new World(reader, expressions, { ...setting, liveOf });
    world.lastChecks.push(() => bigints.check(reader));
    const read = readWith(world, setting.loop, node, own);
    types.check();
    return read;
  } catch (error) {
    if (error instanceof Refusal) decline(reasonFor(error));
    throw error;
  }
}

// Proves a listing of generated x86 code against its notes, which native/x86/notes.h explains. It runs the instructions on
// symbols, along every path: each register and spill slot holds a set of the lap's values, and each general register the
// name of a base. Where paths meet, only what holds on all of them is kept. So no value of a loop's last turn passes for this one's.

import { addon } from './addon.mjs';

const MOVE = /^(vmovups|kmov[bwdq])$/;
/** What System V lets a call overwrite, beside all vector and mask registers. */
const VOLATILE = ['r0', 'r1', 'r2', 'r6', 'r7', 'r8', 'r9', 'r10', 'r11'];
const ARGUMENTS = ['r7', 'r6', 'r2', 'r1'];
const NOTHING = [];

function readOp([kind, result, first, second, third, mask, commutes, ...addresses]) {
  const given = (id) => (id === '-' ? undefined : id);
  const ids = { result: given(result), first: given(first), second: given(second), third: given(third) };
  return { kind, ...ids, mask: given(mask), commutes: commutes === '1', addresses, instructions: [] };
}

/** The listing's functions. Each instruction knows its op, and the displacements of its lap. */
function functionsIn(listing) {
  const [, hex, ...lines] = listing.trimEnd().split('\n');
  const [code, functions] = [Buffer.from(hex, 'hex'), []];
  let [start, op, displacements, startsLap] = [0, undefined, [], false];
  for (const line of lines) {
    const current = functions.at(-1);
    const [head, kind, ...fields] = line.split(' ');
    if (head !== ';') {
      const [text, end] = line.split('\t');
      const [spelled, ...operands] = text.split(' ');
      const [name, length] = spelled.replace('{z}', '').split('/');
      const target = name[0] === 'j' || text === 'call' ? Number(end) + code.readInt32LE(end - 4) : undefined;
      const places = operands.filter((operand) => !/^-?\d/.test(operand));
      const instruction = { text, name, length: Number(length), places, target, op, displacements, startsLap };
      current.byStart.set(start, current.instructions.push(instruction) - 1);
      op?.instructions.push(instruction);
      [start, startsLap] = [Number(end), false];
    } else if (kind === 'function') {
      const [pointers, pointersBytes, firstSpill] = fields.map(Number);
      functions.push({
        pointers,
        pointersBytes,
        firstSpill,
        values: new Map(),
        ops: [],
        instructions: [],
        byStart: new Map(),
      });
      displacements = [];
    } else if (kind === 'value') {
      current.values.set(fields[0], { bytes: Number(fields[1]), isInvariant: fields[2] === '1', home: fields[3] });
    } else if (kind === 'lap') {
      [displacements, startsLap] = [fields.map(Number), true];
    } else {
      // The op before has put its result straight into the variable's register.
      if (op?.kind === 'assign' && op.instructions.length === 0) current.instructions.at(-1).assigns = op;
      op = kind === 'op' ? readOp(fields) : undefined;
      if (op) current.ops.push(op);
    }
  }
  return functions;
}

class Checker {
  /** By address, the values that lie there from the start. A run's addresses carry the number of their locate. */
  homes = new Map();

  constructor(fn) {
    Object.assign(this, fn);
    const atHome = (id, home) => this.homes.set(home, [...(this.homes.get(home) ?? NOTHING), id]);
    for (const [id, { home }] of this.values) if (home && !home.startsWith('run')) atHome(id, home);
    this.sums = new Set(this.ops.flatMap(({ kind, addresses }) => (kind === 'add' ? addresses[0] : [])));
    let [run, placed] = [undefined, new Set()];
    for (const [i, op] of this.ops.entries()) {
      if (op.kind === 'start') placed = new Set();
      for (const id of [op.first, op.second, op.third, op.mask]) {
        const home = this.values.get(id)?.home;
        if (home?.startsWith('run') && !placed.has(id)) atHome(id, home.replace('run', run));
        placed.add(id);
      }
      if (op.kind === 'locate') op.run = run = `run${i}`;
    }
  }

  demand(holds, problem) {
    if (!holds) throw new Error(`the allocation is wrong at "${this.now.text}" of a ${this.now.op?.kind}: ${problem}`);
  }

  /** A register's name, or an address in the words of the notes. */
  resolve(place) {
    const [, register, offset] = place.match(/^\[(r\d+)\+(-?\d+)\]$/) ?? [];
    if (!register) return place;
    const [base] = this.state.get(register) ?? NOTHING;
    this.demand(base, `${register} holds no base`);
    return `${base}+${offset - (base.startsWith('port') ? (this.now.displacements[base.slice(4)] ?? 0) : 0)}`;
  }

  contentsOf(place) {
    const location = this.resolve(place);
    const held = this.state.get(location) ?? NOTHING;
    return place[0] === '[' ? [...held, ...(this.homes.get(location) ?? NOTHING), `entry ${location}`] : held;
  }

  demandIn(place, id) {
    this.demand(place && this.contentsOf(place).includes(id), `${place} does not hold value ${id}`);
  }

  forget(isStale) {
    for (const [location, held] of this.state)
      if (held.some(isStale))
        this.state.set(
          location,
          held.filter((each) => !isStale(each)),
        );
  }

  /** The value that a move makes, and the one that it is made from, unless it is a mere spill or reload. */
  renamingBy(instruction) {
    const { op, places } = instruction;
    if (op?.kind === 'assign' && places[1][0] !== '[' && this.contentsOf(places[1]).includes(op.second))
      return [op.first, op.second];
    if (op?.kind === 'copy' && op.instructions.at(-1) === instruction) return [op.result, op.second];
    // A gather starts as a copy of what it gives outside its table.
    return op?.kind === 'gather' && op.instructions.at(-3) === instruction ? [op.result, op.third] : NOTHING;
  }

  move(instruction) {
    const { op, name, length, places } = instruction;
    const [[to, from], bytes] = [places, { kmovb: 1, kmovw: 2, kmovd: 4, kmovq: 8 }[name] ?? length];
    const [location, [made, source]] = [this.resolve(to), this.renamingBy(instruction)];
    const bytesOf = (id) => this.values.get(id)?.bytes;
    // Beside spills, only the sums that registers have held go back to where they came from.
    if (to[0] === '[' && (!location.startsWith('frame') || this.sums.has(location)))
      return this.demandIn(from, `entry ${location}`);
    this.demand(to[0] !== '[' || location.split('+')[1] >= this.firstSpill, 'this overwrites what is no spill');
    if (made) {
      this.demandIn(from, source);
      this.demand(bytes >= Math.min(bytesOf(made), bytesOf(source)), 'this copies too few bytes');
    }
    const held = this.contentsOf(from);
    // A load that nothing needs may still fault.
    const isWhole = (id) => bytesOf(id) >= bytes || (!op && this.sums.has(id.replace('entry ', '')));
    this.demand(from[0] !== '[' || held.some(isWhole), `${from} holds no value of that size`);
    this.state.set(location, made ? [made] : held.filter((id) => !(bytesOf(id) > bytes)));
  }

  compute({ op, places: [to, ...sources] }) {
    const isMaskFirst = op.mask && sources[0][0] === 'k';
    if (op.mask) this.demandIn(isMaskFirst ? sources.shift() : sources.pop(), op.mask);
    const isSwapped =
      op.commutes &&
      !(this.contentsOf(sources[0]).includes(op.first) && this.contentsOf(sources[1]).includes(op.second));
    const wanted = [op.first, op.second].filter(Boolean);
    for (const [i, id] of (isSwapped ? wanted.reverse() : wanted).entries()) this.demandIn(sources[i], id);
    if (op.third) this.demandIn(to, op.third);
    this.state.set(to, [op.result]);
  }

  gather({ op, places }) {
    const [to, mask] = places.filter((place) => place[0] !== '[');
    const [, base, indices] = places.join().match(/\[(r\d+)\+(v\d+)/);
    // A table's bytes lie where its value points, and a list of entries in the frame itself.
    this.demandIn(base, `${op.instructions.at(-2).name === 'lea' ? '&' : '*'}${op.addresses[0]}`);
    for (const [place, id] of [
      [to, op.result],
      [mask, op.mask],
      [indices, op.first],
    ])
      this.demandIn(place, id);
    this.demand(new Set([to, mask, indices]).size === 3, 'two of its registers are one');
    this.state.delete(mask);
    this.state.set(to, [op.result]);
  }

  add({ op, places: [to, ...sources] }) {
    const sum = `entry ${op.addresses[0]}`;
    const [sums, values] = this.contentsOf(sources[0]).includes(op.second) ? sources.reverse() : sources;
    this.demandIn(sums, sum);
    this.demandIn(values, op.second);
    this.state.set(to, [sum]);
  }

  /** The instruction on vectors or masks for whose sake an op is there. */
  vector(instruction) {
    const { op, name, places } = instruction;
    this.demand(op, 'it belongs to no op');
    if (['compute', 'gather', 'add'].includes(op.kind)) return this[op.kind](instruction);
    if (op.kind === 'coordinate') return this.state.set(places[0], [op.result]);
    this.demandIn(places.at(-1), op.kind === 'locate' && name !== 'vmovd' ? op.mask : op.second);
    if (op.kind === 'store') this.demand(this.resolve(places[0]) === op.addresses[0], 'it stores elsewhere');
    if (places[0][0] === 'r') this.state.delete(places[0]);
  }

  call({ op, places: [callee] }) {
    this.resolve(callee);
    for (const [i, address] of op?.addresses.entries() ?? []) this.demandIn(ARGUMENTS[i], `&${address}`);
    for (const location of this.state.keys())
      if (/^[vk]\d/.test(location) || VOLATILE.includes(location)) this.state.delete(location);
  }

  /** Runs the routine that asks for a new budget, which starts at `first`. It saves and restores even idle registers. */
  ask(first) {
    const pushed = [];
    for (const instruction of this.instructions.slice(first)) {
      const {
        name,
        places: [to, from],
      } = instruction;
      this.now = instruction;
      if (name === 'ret') return this.demand(pushed.length === 0, 'the stack has changed');
      if (name === 'push') pushed.push(this.contentsOf(to));
      else if (name === 'pop') this.state.set(to, pushed.pop());
      else if (MOVE.test(name)) this.state.set(this.resolve(to), this.state.get(this.resolve(from)) ?? NOTHING);
      else this.step(instruction);
    }
  }

  /** What a general register holds once it is loaded from `address`. */
  pointerAt(address) {
    const [base, offset] = address.split('+');
    const port = Math.floor((offset - this.pointers) / this.pointersBytes);
    return base === 'frame' && port >= 0 ? `port${port}` : `*${address}`;
  }

  scalar({ op, name, places: [to, from] }) {
    // A locate's own `lea` is arithmetic on an index.
    const addresses =
      name === 'lea' && op?.kind === 'locate' ? [] : [to, from].map((place) => place && this.resolve(place));
    if (op?.kind === 'storeFew' && to[0] === '[') this.demand(addresses[0] === op.addresses[0], 'it stores elsewhere');
    if (op?.kind === 'coordinate' && name === 'lea')
      this.demand(addresses[1] === op.addresses[0], 'it is another port');
    if (to?.[0] !== 'r' || ['cmp', 'test', 'push'].includes(name)) return;
    if (name === 'mov' && from)
      this.state.set(to, from[0] === '[' ? [this.pointerAt(addresses[1])] : this.contentsOf(from));
    else if (name === 'lea' && ['call', 'gather'].includes(op?.kind)) this.state.set(to, [`&${addresses[1]}`]);
    else if (name === 'cmova') this.state.set(to, [op.run]);
    // Between laps and between turns, a port's pointer only moves on.
    else if ((op && op.kind !== 'again') || !['add', 'cmove'].includes(name)) this.state.delete(to);
  }

  step(instruction) {
    const { op, name, places, startsLap } = instruction;
    this.now = instruction;
    if (startsLap) this.forget((each) => this.values.get(each)?.isInvariant === false);
    if (op?.kind === 'assign' && op.instructions[0] === instruction && op.first !== op.second)
      this.forget((each) => each === op.first);
    const isOwn = op?.instructions.at(-1) === instruction && (op.kind === 'compute' || op.kind === 'store');
    if (MOVE.test(name) && !isOwn) this.move(instruction);
    else if (name === 'call' && places.length === 0) this.ask(this.byStart.get(instruction.target));
    else if (name === 'call') this.call(instruction);
    else if (/^[vk]/.test(name) && places.length > 0) this.vector(instruction);
    else this.scalar(instruction);
    if (!instruction.assigns) return;
    this.demandIn(places[0], instruction.assigns.second);
    this.forget((each) => each === instruction.assigns.first);
    this.state.set(places[0], [instruction.assigns.first]);
  }

  run() {
    const { instructions, byStart } = this;
    const targets = new Set(instructions.flatMap(({ target }) => byStart.get(target) ?? NOTHING));
    const entry = new Map([
      ['r7', ['frame']],
      ['r6', ['constants']],
      ['r4', ['stack']],
    ]);
    const [arrivals, pending] = [new Map([[0, entry]]), new Set([0])];
    // After the routine, `jne` goes back into the loop, and so the `je` that follows is always taken.
    const isEnd = (next) =>
      instructions[next - 1].name === 'ret' ||
      (instructions[next - 1].name === 'je' && instructions[next - 3].text === 'call');
    const arrive = (at) => {
      const known = arrivals.get(at);
      if (!known) return pending.add(at) && arrivals.set(at, new Map(this.state));
      for (const [location, held] of known) {
        const common = held.filter((id) => this.state.get(location)?.includes(id));
        if (common.length < held.length) pending.add(at) && known.set(location, common);
      }
    };
    while (pending.size > 0) {
      let at = Math.min(...pending);
      pending.delete(at);
      this.state = new Map(arrivals.get(at));
      do {
        const instruction = instructions[at++];
        this.step(instruction);
        if (instruction.name[0] === 'j') arrive(byStart.get(instruction.target));
      } while (!isEnd(at) && !targets.has(at));
      if (!isEnd(at)) arrive(at);
    }
  }
}

/** Throws unless every operand and every base register holds what the notes say, on every path. */
export function checkListing(listing) {
  for (const fn of listing ? functionsIn(listing) : []) new Checker(fn).run();
}

/** As `inspect` takes them. */
export const TARGETS = [[32], [64], [64, true]];

/** From now on, each program is checked before it can run: for AVX2 and for both tiers of AVX-512, whatever this CPU has. */
export function checkEveryProgram() {
  const { prepare, inspect } = addon;
  addon.prepare = (words) => {
    const handle = prepare(words);
    // WebAssembly's engine allocates its own registers.
    if (typeof handle === 'number') for (const target of TARGETS) checkListing(inspect(handle, ...target));
    return handle;
  };
}

// Random formulas with helpers, loops, jumps and tables, for `indexed`. V8 runs the same text as the oracle. Every loop
// has a counter that nothing else assigns, so all of them end.

import { CLASSES, cornerArray } from './storing.mjs';

const TABLE_TYPES = [
  'uint8',
  'uint8',
  'uint8clamped',
  'int8',
  'uint16',
  'int16',
  'int32',
  'uint32',
  'float32',
  'float32',
  'float64',
];
const SHAPES = [[1], [5], [70], [300], [3, 4], [1, 37], [2, 64], [3, 131], [30, 3], [2, 3, 70], [2, 2, 3, 5]];

class Writer {
  /** What may be read, and those of them that may be assigned. */
  numbers = ['k', 'w'];
  variables = [];
  arrays = [];
  functions = [];
  /** Those of the nest around here. */
  counters = ['0'];
  /** The jumps that are allowed here. */
  jumps = [];
  names = 0;

  constructor(random, indices, result) {
    Object.assign(this, { random, indices, result });
    this.numbers.push(...indices, ...indices);
  }

  /** Runs `write` in a scope of its own. */
  scoped(changes, write) {
    const { numbers, variables, arrays, functions, counters, jumps, result } = this;
    Object.assign(
      this,
      { numbers: [...numbers], variables: [...variables], arrays: [...arrays], functions: [...functions] },
      changes,
    );
    const text = write();
    Object.assign(this, { numbers, variables, arrays, functions, counters, jumps, result });
    return text;
  }

  subscript(depth) {
    const { random, indices } = this;
    const [x, y] = [indices.at(-1), indices.at(-2) ?? 0];
    const near = () => `${x} + ${random.oneIn(2) ? random.between(-3, 3) : random.pick(this.numbers)}`;
    const column = random.pick([
      near,
      near,
      () => `Math.min(Math.max(${near()}, 0), w - 1)`,
      () => `(${near()} + w) % w`,
      () => `w - 1 - ${x}`,
      () => random.pick([`(${x} >> 1)`, `Math.floor(${x} * ${random.pick([0.7, 1.9, 2.6])})`]),
    ]);
    const pixel = () => `(${y} + ${random.between(-1, 1)}) * w + ${column()}`;
    return random.pick([
      pixel,
      pixel,
      () => `(${pixel()}) * ${random.between(2, 9)} + ${random.below(3)}`,
      () => random.pick(this.numbers),
      () => `${random.between(-1, 4)}`,
      () => `Math.floor(${this.value(depth)} / 2)`,
      () => this.value(depth),
    ])();
  }

  /** A read near a table's end leaves an address at which a stray vector meets the guard page. */
  entry(depth) {
    const { random } = this;
    const table = random.pick('abT');
    return `${table}[${random.oneIn(6) ? `${table}.length - 1 - ${random.pick(this.counters)}` : this.subscript(depth)}]`;
  }

  /** Generated code calls a function for these, which overwrites most registers. V8 agrees on a sine's sign. */
  libraryCall(operand) {
    return this.random.pick([
      `Math.sign(Math.sin(${operand}))`,
      `Math.sign(Math.tanh(${operand}))`,
      `(${operand} % 2.5)`,
    ]);
  }

  test(depth) {
    const { random } = this;
    const next = () => this.value(depth);
    return random.pick([
      ...Array(4).fill(() => `${next()} ${random.pick(['<', '<=', '>', '>=', '===', '!=='])} ${next()}`),
      () => `${next()} & 1`,
      () => `${next()} ${random.pick(['=== undefined', '!= null'])}`,
      () => `(${this.test(depth - 1)}) ${random.pick(['&&', '||'])} (${this.test(depth - 1)})`,
    ])();
  }

  value(depth) {
    const { random } = this;
    const next = () => this.value(depth - 1);
    if (depth <= 0 || random.oneIn(6)) {
      if (this.arrays.length > 0 && random.oneIn(5)) return `${random.pick(this.arrays)}[${random.below(3)}]`;
      return random.oneIn(4)
        ? random.pick(['0', '1', '2', '7', '(-3)', '0.5', '255', '1e9', 'a.length'])
        : random.pick(this.numbers);
    }
    const entry = () => this.entry(depth - 1);
    const call = () => `${random.pick(this.functions)}(${random.list(random.between(1, 2), next)})`;
    return random.pick([
      ...Array(4).fill(() => `(${next()} ${random.pick('+ + + - - * * / % & ^ >> >>> || ??'.split(' '))} ${next()})`),
      entry,
      entry,
      () => `(${entry()} ?? ${random.oneIn(2) ? 0 : next()})`,
      () => `Math.${random.pick(['min', 'max'])}(${next()}, ${next()})`,
      () => `Math.${random.pick(['floor', 'abs', 'fround', 'round'])}(${next()})`,
      () => `(${this.test(depth - 2)} ? ${next()} : ${next()})`,
      () => (random.oneIn(3) ? `(${this.test(depth - 2)})` : next()),
      () => (random.oneIn(3) ? this.libraryCall(next()) : next()),
      this.functions.length > 0 ? call : next,
    ])();
  }

  declaration() {
    const { random } = this;
    const name = `v${this.names++}`;
    if (random.oneIn(6)) {
      const text = `const ${name} = [${this.value(1)}, ${this.value(0)}];`;
      this.arrays.push(name);
      return text;
    }
    const text = random.oneIn(8)
      ? `let ${name};`
      : `${random.pick(['let', 'var'])} ${name} = ${this.value(random.below(3))};`;
    this.numbers.push(name, name);
    this.variables.push(name);
    return text;
  }

  helper(depth) {
    const name = `f${this.names++}`;
    const text = this.scoped({ jumps: [], result: () => this.value(1) }, () => {
      const [p, q, otherwise] = [`${name}p`, `${name}q`, this.value(1)];
      this.numbers.push(p, p, q);
      this.variables.push(p);
      return `function ${name}(${p}, ${q} = ${otherwise}) { ${this.statements(depth - 1)} return ${this.value(2)}; }`;
    });
    this.functions.push(name);
    return text;
  }

  loop(depth) {
    const { random } = this;
    const [counter, label] = [`c${this.names}`, `l${this.names++}`];
    const bound = random.pick([
      '3',
      '20',
      'k',
      'k',
      'T.length',
      `(${this.value(1)} & 7)`,
      `Math.min(${this.value(1)}, 5)`,
    ]);
    const [jumps, last] = [
      [...this.jumps, 'break', 'continue', `break ${label}`, `continue ${label}`],
      this.indices.at(-1),
    ];
    const also = random.oneIn(4) ? ` && (${this.test(1)})` : '';
    const body = this.scoped({ jumps, numbers: [...this.numbers, counter, counter] }, () => this.statements(depth - 1));
    return random.pick([
      `${label}: for (let ${counter} = 0; ${counter} < ${bound}${also}; ${counter}++) { ${body} }`,
      `${label}: for (let ${counter} = 0; ${counter} < ${bound}${also}; ${counter}++) { ${body} }`,
      `${label}: for (let ${counter} = ${last} - k; ${counter} <= ${last} + 1; ${counter} += 2) { ${body} }`,
      `${label}: for (let ${counter} = 2; ${counter} >= -k; ${counter}--) { ${body} }`,
      `${label}: for (const ${counter} of ${random.pick(['T', `[1, ${this.value(1)}]`])}) { ${body} }`,
      `{ let ${counter} = 0; ${label}: while (${counter}++ < ${bound}${also}) { ${body} } }`,
      `{ let ${counter} = 0; ${label}: do { ${body} } while (++${counter} < ${bound}${also}); }`,
      `{ let ${counter} = 0; ${label}: for (;;) { if (!(++${counter} < ${bound})) break; ${body} } }`,
    ]);
  }

  /**
   * Loops within each other that all turn at run time. Each level reads, and hands that value to the next. Up to
   * `mostSteps` further reads and calls stand on either side of that.
   */
  nest(depth, mostSteps) {
    const { random } = this;
    const [counter, own, x] = [`c${this.names}`, `v${this.names++}`, this.indices.at(-1)];
    const bound = random.pick(['k', 'k', 'k', 'T.length', `(${this.value(0)} & 3)`]);
    const outer = this.variables.at(-1);
    const inner = { numbers: [...this.numbers, counter], counters: [...this.counters, counter, counter] };
    const body = this.scoped(inner, () => {
      const strided = () => `${random.between(2, 8)} * ${x}`;
      const line = () => random.pick([x, strided(), strided(), `(${x} >> 1)`, `w - ${x}`]);
      const read = () => (random.oneIn(3) ? this.entry(0) : `(${random.pick('ab')}[${line()} + ${counter}] ?? 0)`);
      const first = `let ${own} = ${read()};`;
      const term = () => (random.oneIn(3) ? this.libraryCall(random.pick([own, outer])) : read());
      const update = (target, value) => `${target} ${random.pick(['+=', '+=', '-=', '^='])} ${value};`;
      const step = () => update(random.pick([outer, own, random.pick(this.variables)]), term());
      const steps = () => random.list(random.between(0, mostSteps), step).join(' ');
      this.variables.push(own);
      const last = () => (mostSteps > 0 ? this.statement(0) : update(outer, this.entry(0)));
      return `${first} ${steps()} ${depth > 1 ? this.nest(depth - 1, mostSteps) : last()} ${steps()} ${update(outer, own)}`;
    });
    return `for (let ${counter} = 0; ${counter} < ${bound}; ${counter}++) { ${body} }`;
  }

  /** A nest among variables that all outlive it: so few that old values linger in registers, or more than those hold. */
  nestAmongVariables() {
    const { random } = this;
    const [count, mostSteps] = random.pick([
      [0, 0],
      [0, 0],
      [0, 2],
      [4, 1],
      [20, 2],
    ]);
    const names = random.list(count, () => `v${this.names++}`);
    const declarations = names.map((name, i) => `let ${name} = ${this.indices.at(-1)} * ${i + 0.5};`);
    this.variables.push(...names);
    const nest = this.nest(random.between(2, 3), mostSteps);
    return `${declarations.join(' ')} ${nest} ${names.map((name) => `u += ${name};`).join(' ')}`;
  }

  switch(depth) {
    const { random } = this;
    const labels = random.list(random.between(1, 4), () => `case ${random.below(4)}:`);
    if (random.oneIn(2)) labels.splice(random.below(labels.length + 1), 0, 'default:');
    const body = () => this.scoped({ jumps: [...this.jumps, 'break'] }, () => `{ ${this.statements(depth - 1)} }`);
    return `switch (${this.value(1)} & 3) { ${labels.map((label) => `${label} ${body()} ${random.pick(['break;', ''])}`).join(' ')} }`;
  }

  statement(depth) {
    const { random } = this;
    const target = () =>
      this.arrays.length > 0 && random.oneIn(3)
        ? `${random.pick(this.arrays)}[${random.below(2)}]`
        : random.pick(this.variables);
    const assignment = () => `${target()} ${random.pick(['=', '+=', '+=', '+=', '-=', '*=', '^='])} ${this.value(2)};`;
    const jump = () =>
      this.jumps.length > 0 && !random.oneIn(4) ? random.pick(this.jumps) : `return ${this.result()}`;
    const block = () =>
      this.scoped({}, () => `{ ${this.statements(depth - 1)} ${random.oneIn(5) ? `${jump()};` : ''} }`);
    const simple = [
      assignment,
      assignment,
      assignment,
      () => `if (${this.test(1)}) ${jump()};`,
      () => this.declaration(),
    ];
    const nested = [
      ...Array(4).fill(() => this.loop(depth)),
      () => `if (${this.test(1)}) ${block()} else ${block()}`,
      () => this.switch(depth),
      () => this.helper(depth),
    ];
    return random.pick(depth > 0 ? [...simple, ...nested] : simple)();
  }

  statements(depth) {
    return this.random.list(this.random.between(1, 3), () => this.statement(depth)).join(' ');
  }
}

function randomTable(random, length, Class = CLASSES[random.pick(TABLE_TYPES)]) {
  return random.oneIn(3) ? cornerArray(random, Class, length) : Class.from({ length }, () => random.between(-2, 12));
}

/** The formula takes the tables `a`, `b` and a short `T`, a row's width `w`, and a scalar `k` that is mostly small. */
export function randomLoop(random, Class, shape = random.pick(SHAPES)) {
  const indices = ['t', 'z', 'y', 'x'].slice(-shape.length);
  const results = random.pick([1, 1, 1, 3]);
  const writer = new Writer(random, indices, () =>
    results === 1 ? writer.value(2) : `[${random.list(results, () => writer.value(1))}]`,
  );
  const start = ['s', 'u'].map((name) => `let ${name} = ${writer.value(random.below(2))};`).join(' ');
  writer.numbers.push('s', 'u', 's', 'u');
  writer.variables.push('s', 'u');
  const middle = random.oneIn(3) ? writer.nestAmongVariables() : writer.statements(random.pick([0, 1, 2, 2, 3]));
  const body = `${start} ${middle} s += a[0] ?? 0; return ${results === 1 ? 's + u' : `[s, u, ${writer.value(2)}]`};`;
  const text = `(${shape.length > 1 ? `[${indices}]` : 'x'}, a, b, T, w, k) => { ${body} }`;

  const count = shape.reduce((product, size) => product * size);
  const tables = [Class, undefined].map((Own) =>
    randomTable(random, random.pick([0, 1, 3, count, count, 4 * count, 9 * count]), Own),
  );
  const args = [...tables, randomTable(random, random.below(6)), shape.at(-1), random.pick([0, 1, 2, 3, 3, 2.5, -1])];
  const formula = new Function(`'use strict'; return ${text}`)();
  const indexOf = (item) =>
    shape.map((size, axis) => Math.floor(item / shape.slice(axis + 1).reduce((a, b) => a * b, 1)) % size);
  const values = random.list(count, (i) => [formula(shape.length > 1 ? indexOf(i) : i, ...args)].flat().map(Number));
  return { text, args: [shape.length > 1 ? shape : count, ...args], values };
}

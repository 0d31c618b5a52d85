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
  /** The jumps that are allowed here. */
  jumps = [];
  names = 0;

  constructor(random, indices, result) {
    Object.assign(this, { random, indices, result });
    this.numbers.push(...indices, ...indices);
  }

  /** Runs `write` in a scope of its own. */
  scoped(changes, write) {
    const { numbers, variables, arrays, functions, jumps, result } = this;
    Object.assign(
      this,
      { numbers: [...numbers], variables: [...variables], arrays: [...arrays], functions: [...functions] },
      changes,
    );
    const text = write();
    Object.assign(this, { numbers, variables, arrays, functions, jumps, result });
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
    const entry = () => `${random.pick('abT')}[${this.subscript(depth - 1)}]`;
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
  const body = `${start} ${writer.statements(random.pick([0, 1, 2, 2, 3]))} s += a[0] ?? 0; return ${results === 1 ? 's + u' : `[s, u, ${writer.value(2)}]`};`;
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

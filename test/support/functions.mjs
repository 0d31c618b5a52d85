// Random whole functions with loops, and arguments for them. Most turns are independent, but every kind of dependence occurs.

import { expressionsOf, localArrayOf, randomBigint } from './bigints.mjs';

const INTEGERS = [
  Uint8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int8Array,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
];
const TYPES = [...INTEGERS, Float32Array, Float32Array, Float64Array, Float64Array];
/** Below, at and above every width of a vector and of a lap. */
const DISTANCES = [0, 1, 2, 3, 4, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 256];
const ACCESSORS = ['Int8', 'Uint8', 'Int16', 'Uint16', 'Int32', 'Uint32', 'Float32', 'Float64'];

const FIELDS = ['Int8', 'UInt8', 'Int16LE', 'UInt16BE', 'Int32BE', 'UInt32LE'];

const PRELUDE = `
const LEVELS = Uint8Array.of(9, 200, 31, 0, 77, 128, 255, 5);
let gain = 3;
const clip = (v) => (v < 0 ? 0 : v > 255 ? 255 : v);
function put(array, at, v) { array[at] = v * gain; }
function checked(v) { if (v > 250) throw new RangeError('too large: ' + v); return v + 1; }
function indexOf(x, y, w, h) {
  if (typeof x !== 'number' || typeof y === 'undefined') throw new TypeError('no number');
  if (x >= w) x = w - 1;
  return y < 0 || y >= h ? -1 : w * y + Math.max(x, 0);
}
let tally = 0, mark;
const note = (v) => { mark = v; return tally += 2; };
let savedPeek;
function tapeOver(array, at) {
  return { put(v) { array[at++] = v; }, take() { at += 2; return array[at - 2]; }, where: () => at };
}
class Pen {
  x = 0; y = 1; #bias;
  constructor(bias) { this.#bias = bias; }
  move(x, y) { this.x = x; this.y = y; return this; }
  size() { return Math.abs(this.x) + this.y + this.#bias; }
}`;

const SHARED = `let mine = first;
  const peek = () => mine * 2 + j + p, advance = () => { mine += 2; }, older = savedPeek ?? peek;
  const tape = tapeOver(c, d), other = tapeOver(o.planes[1], 1), source = o.flag ? tapeOver(a, 0) : tape, take = source.take.bind(source);
  savedPeek = peek;`;

class Writer {
  constructor(random) {
    this.random = random;
    /** What a subscript may be linear in, and the other names with numbers. */
    this.counters = [];
    this.locals = [];
    this.names = 0;
    this.hasSpare = random.oneIn(4);
    this.shares = random.oneIn(5);
    this.isInCallback = false;
  }

  /** Weighted by repetition. */
  one(...choices) {
    const choice = this.random.pick(choices);
    return typeof choice === 'function' ? choice() : choice;
  }

  /** The subscript of this turn's own element, or now and then of another. */
  place(isOwn) {
    const { random, own } = this;
    const near = `${random.pick(['+', '-'])} ${random.pick(DISTANCES)}`;
    if (this.mirror && random.oneIn(2)) return this.mirror;
    if (isOwn && this.clamps && random.oneIn(2))
      return `indexOf(${this.counters.at(-1)} + ${this.one('0', 'first')}, ${this.counters.at(-2) ?? 1}, ${this.one('w', 'n', 'pitch')}, 19)`;
    if (isOwn && this.divides && random.oneIn(2)) return this.quotient();
    if (isOwn && !random.oneIn(7)) return this.stride > 1 ? `${own} + ${random.below(this.stride)}` : own;
    const counter = random.pick(this.counters);
    return this.one(
      own,
      own,
      `${own} ${near}`,
      `${own} + d`,
      counter,
      `2 * ${counter} + 1`,
      `n - 1 - ${counter}`,
      `${counter} * d`,
      `(${counter} << 1) | 0`,
      `${counter} >> 1`,
      `${counter} % 3`,
      '5',
      ...[0, 1].map((turn) => this.ownIn(turn)),
      () => this.quotient(),
      () => this.one('phase', 'previous'),
    );
  }

  /** The own subscript of one of the innermost loop's first turns. The parser tries those out, and then takes them back. */
  ownIn(turn) {
    return this.own.replace(new RegExp(`\\b${this.counters.at(-1)}\\b`, 'g'), turn);
  }

  /** It often steps evenly, though it divides. */
  quotient() {
    const shift = this.one(1, 2, 2, 3);
    const dividend = this.one(this.own, `(${this.own}) * ${2 ** shift} + ${this.one('first', '0', '1', 'd')}`);
    return this.one(
      `(${dividend}) ${this.one('>>', '>>>')} ${shift}`,
      `(${dividend}) / ${2 ** shift}`,
      `${this.one('Math.floor', 'Math.trunc')}((${dividend}) / ${2 ** shift})`,
      `(${dividend}) / ${2 ** shift} | 0`,
    );
  }

  read(depth) {
    const { random } = this;
    return this.one(
      () => `a[${this.place(random.oneIn(2))}]`,
      () => `a[${this.place(true)}]`,
      () => `o.data[${this.place(false)}]`,
      () => `${random.pick(['b', 'c'])}[${this.place(true)}]`,
      () => random.pick([...this.counters, ...this.locals, ...this.locals]),
      () => this.one(...this.handed, 'n'),
      () => this.one('s', 'o.k', 'gain', '2', '0.5', '-3', 'o.list[1]', 'a[2]', 'Math.cos(s)'),
      () =>
        depth > 0
          ? `${this.one('LEVELS', 'o.list', 'o.rows[d & 1]')}[${this.value(depth - 1)}${this.one(' & 7', ' & 7', '')}]`
          : 'n',
    );
  }

  test(depth = 1) {
    const [left, right] = [this.value(depth), this.one('0', '20', '100', 's', () => this.read(0))];
    const compared = `${left} ${this.one('<', '>', '<=', '>=', '===', '!==')} ${right}`;
    return this.one(
      compared,
      compared,
      compared,
      `(${left} & 1)`,
      'o.flag',
      `${this.one('w', 'n', 's')} ${this.one('===', '!=')} ${this.one(40, 131, 1000)}`,
      `${this.counters.at(-1)} > 2`,
      () => `${compared} && ${this.test(0)}`,
    );
  }

  value(depth = 2) {
    if (depth === 0) return this.read(0);
    const inner = () => this.value(depth - 1);
    return this.one(
      () => this.read(depth),
      () => this.read(depth),
      () => `(${inner()} ${this.one('+', '-', '*', '+', '/', '&', '|', '^', '>>')} ${inner()})`,
      () => `(${inner()} ${this.one('+', '-', '*')} ${inner()})`,
      () => `${this.one('Math.abs', 'Math.floor', 'clip', 'scale', 'bound', '-', 'Math.fround')}(${inner()})`,
      () => `Math.${this.one('min', 'max')}(${inner()}, ${inner()})`,
      () => `(${this.test(0)} ? ${inner()} : ${inner()})`,
      () =>
        this.one(
          () => `pen.move(${inner()}, ${inner()}).size()`,
          () => `(${inner()}) ** 2`,
          () => `(${inner()} > 9)`,
          () => `(typeof ${this.read(0)} === '${this.one('number', 'undefined')}' ? 1 : 7)`,
          () => `buffer.read${this.random.pick(FIELDS)}(${this.place(true)})`,
          () => `${this.one('add', 'add', 'note')}(${inner()})`,
          () => `view.get${this.random.pick(ACCESSORS.slice(0, -2))}(${this.place(true)}, ${this.random.oneIn(2)})`,
        ),
    );
  }

  store() {
    const target = `${this.one('b', 'b', 'b', 'c', 'c', 'o.planes[1]')}[${this.place(true)}]`;
    return this.one(
      () => `${target} = ${this.value()};`,
      () => `${target} = ${this.value()};`,
      () => `${target} ${this.one('+=', '*=', '^=', '-=')} ${this.value(1)};`,
      () => `put(b, ${this.place(true)}, ${this.value(1)});`,
      () => this.exchange(),
      () => Array.from({ length: this.stride }, (_, k) => `b[${this.own} + ${k}] = ${this.value(1)};`).join(' '),
      () =>
        this.one(
          `${target}++;`,
          () => {
            const value = this.value(1);
            const bounded = this.one(value, `${value} & 127`, `Math.min(Math.max(${value}, 0), ${this.one(127, 200)})`);
            return `buffer.write${this.random.pick(FIELDS)}(${bounded}, 4 * (${this.own}));`;
          },
          () =>
            `view.set${this.random.pick(ACCESSORS.slice(0, -2))}(4 * (${this.own}), ${this.value(1)}, ${this.random.oneIn(2)});`,
        ),
    );
  }

  /** Two elements that each get something of the other, in place. */
  exchange() {
    const [x, y] = [`b[${this.own}]`, this.partner ? `b[${this.partner}]` : `c[${this.own}]`];
    const [first, second] = this.one(
      [y, 'old'],
      () => [`old + ${y} * ${this.read(0)}`, `old - ${y}`],
      () => [this.value(1), `${y} + old`],
    );
    return `{ const old = ${x}; ${x} = ${first}; ${y} = ${second}; }`;
  }

  total() {
    const [value, relation] = [this.value(1), this.one('<', '>', '<=', '>=')];
    return this.one(
      `sum ${this.one('+=', '+=', '-=')} ${value};`,
      `count++;`,
      `${this.one('add', 'note')}(${value});`,
      `o.total += ${value};`,
      `hash = (hash + ${value}) ${this.one('| 0', '>>> 0', '& 0xffff')};`,
      `bits ${this.one('|=', '^=', '&=')} ${value};`,
      `top = Math.${this.one('max', 'min')}(top, ${value});`,
      `{ const v = ${value}; if (v ${relation} best) { best = v; ${this.one('', `at = ${this.counters.at(-1)};`, () => `at = ${this.read(0)};`)} } }`,
      `{ const v = ${value}; best = best ${relation} v ? best : v; }`,
      () => this.extreme(relation),
      () => this.extreme(relation),
      `last = ${value};`,
      `seen ||= ${value} > 50;`,
      `cell[0] += ${value};`,
      `c[kept++] = ${value};`,
      () =>
        this.one(
          `product *= 1 + ${value} / 1000;`,
          `{ c[kept] = ${value}; c[kept + 1] = 7; kept += 2; }`,
          `{ cell[1] = ${value}; sum += cell[1]; }`,
          `sum = sum / 2 + ${value};`,
          `{ at = last; last = ${value}; }`,
        ),
    );
  }

  /** The other ways to spell one. */
  extreme(relation) {
    const [v, w, counter] = [this.value(1), this.value(1), this.counters.at(-1)];
    const other = () => this.one(relation, relation, '<', '>');
    return this.one(
      `if (a[${counter}] ${relation} a[at]) at = ${counter};`,
      `if (Math.abs(${this.one('a', 'b')}[at] - s) ${relation} Math.abs(a[${counter}] - s)) { at = ${counter}; last = ${v}; }`,
      `{ const v = ${v}; if (Math.abs(v) ${relation} Math.abs(best)) best = v; }`,
      `{ const v = ${this.one(v, `${counter} & 1 ? NaN : ${v}`)}, u = ${w}; if (v ${relation} best) best = v; if (u ${other()} best) best = u; }`,
      `{ const v = ${v}; if (v < ${this.one('top) top', 'sum) sum')} = v; else if (v ${this.one('>', '>', '>=')} best) { best = v; ${this.one('', `at = ${counter};`)} } }`,
    );
  }

  /** What a turn hands to the next. */
  handing() {
    const period = this.one('3', 'm', 'd', 's');
    return {
      previous: () => `previous = ${this.one(this.counters.at(-1), () => this.value(1))};`,
      earlier: () => `earlier = previous; previous = ${this.read(0)};`,
      'cell[1]': () => `cell[1] = ${this.read(0)};`,
      phase: () =>
        this.one(
          `phase = (phase + 1) % ${period};`,
          `phase = (phase + 1) & ${this.one(3, 7, 5)};`,
          `if (++phase ${this.one('===', '>=', '>')} ${period}) phase = 0;`,
          `phase = phase + 1 < ${period} ? phase + 1 : 0;`,
        ),
    };
  }

  /** A loop within a turn, which adds up into a variable or an element. */
  gathering() {
    const [k, total] = [`k${this.names++}`, `t${this.names++}`];
    const isRow = this.random.oneIn(2);
    const head = isRow
      ? `for (let ${k} = 0; ${k} < w + 30; ${k}++)`
      : this.one(
          `for (let ${k} = 0; ${k} < m; ${k}++)`,
          `for (let ${k} = 2; ${k} >= 0; ${k}--)`,
          `for (let ${k} = 0; ${k} < (a[${this.own}] & 7); ${k}++)`,
        );
    const start = isRow ? `(${this.own}) * ${this.one(2, 3, 'd')}` : this.own;
    const addend = `a[${start} + ${k}] * ${this.one(k, isRow ? 'gain' : `o.list[${k}]`, `o.data[${k}]`)}`;
    if (!isRow && this.random.oneIn(2)) return `${head} b[${this.own}] += ${addend};`;
    const early = this.one('', '', `if (${total} > 300) break;`);
    return `{ let ${total} = 0; ${head} { ${total} += ${addend}; ${early} } ${this.one(`c[${this.own}] = ${total};`, `sum += ${total};`, `if (${total} > best) best = ${total};`)} }`;
  }

  /** Now and then a bigint meets a number, which JavaScript throws for. */
  withBigints() {
    const { random, own } = this;
    const bigints = [`wide[${own}]`, `wide[${this.place(true)}]`, `hashes[${this.place(true)}]`, 'key'];
    const names = {
      bigints: random.oneIn(12) ? [...bigints, 's'] : bigints,
      numbers: [`a[${own}]`, 'd'],
      table: 'wide',
    };
    const { any, number, condition } = expressionsOf(random, names);
    return this.one(
      () => `hashes[${this.place(true)}] ${this.one('=', '=', '^=', '+=')} ${any(2)};`,
      () => `b[${own}] = ${number(2)};`,
      () => `if (${condition(1)}) count++;`,
    );
  }

  withLocalArray() {
    const { statements, entry } = localArrayOf(this.random, [`a[${this.own}]`, this.locals.at(-1)]);
    return `{ ${statements} b[${this.own}] = ${entry()}; }`;
  }

  /** Through closures that have a variable in common with each other, with the loop, or with an earlier call. */
  sharing() {
    const value = this.one(
      'peek()',
      'peek()',
      'older() + mine',
      'older() + mine',
      'mine',
      'take()',
      'take()',
      'tape.where()',
      this.value(1),
    );
    const effect = this.one('', 'advance();', 'advance();', 'mine += 3;', 'other.put(2);', 'tape.put(mine);');
    return `${effect} ${this.one(`b[${this.own}] = ${value};`, `hash ^= ${value};`, `tape.put(${value});`)}`;
  }

  /** Assigns a variable from outside the loop, surely or not, and then reads it. */
  withSpare() {
    const [set, test] = [() => `spare = ${this.value(1)}`, this.test(0)];
    const use = this.one(`o.planes[1][${this.own}] = spare;`, 'hash ^= spare;');
    return this.one(
      `${set()}; ${use}`,
      `${set()}; ${use}`,
      `var spare = ${this.value(1)}, twice = spare * 2; hash ^= twice;`,
      `if (${test}) ${set()}; else { ${set()}; } ${use}`,
      `if (${test}) { ${set()}; ${use} }`,
      `if ((${set()}) > 9) ${use}`,
      `for (spare = 0; spare < 2; spare++) hash ^= spare + ${this.read(0)};`,
      `if (${test}) ${set()}; ${use}`,
      `if (${test}) ${set()}; else ${use}`,
      `${test} && (${set()}); ${use}`,
      `${use} ${set()};`,
      `skip: { if (${test}) break skip; ${set()}; } ${use}`,
      `switch (${this.counters.at(-1)} & 3) { case 0: ${set()}; case 1: ${use} }`,
      `spare += 2; ${use}`,
    );
  }

  jump() {
    const rare = `a[${this.own}] === ${this.random.pick([7, 99, 251])}`;
    if (this.isInCallback) return `if (${this.test()}) return 1;`;
    return this.one(
      `if (${this.test()}) continue;`,
      `if (${this.test()}) continue;`,
      `if (${rare}) break;`,
      `if (${rare}) return [${this.counters}, sum, last];`,
      `{ if (${rare}) return [count, last]; count++; last = ${this.counters.at(-1)}; }`,
      `{ if (${this.counters.at(-1)} === 9) return [top]; top += 0.5; }`,
      `if (${rare}) { cell[0] = ${this.one('sum', 'count', 'last')}; break; }`,
      `if (${rare}) break outer;`,
      `if (${rare}) continue outer;`,
      `checked(a[${this.own}]);`,
    );
  }

  statement(depth) {
    const { random } = this;
    const inner = () => this.statement(depth - 1);
    const branch = () =>
      depth > 0 ? `if (${this.test()}) { ${inner()} }${random.oneIn(2) ? ` else { ${inner()} }` : ''}` : this.store();
    const plain = () => (random.below(10) < this.storeShare ? this.store() : this.total());
    const rare = () => this[random.pick(['gathering', 'gathering', 'jump', 'withBigints', 'withLocalArray'])]();
    return this.one(plain, plain, plain, plain, plain, branch, branch, branch, rare, rare);
  }

  body() {
    const local = `v${this.names++}`;
    const first = `${this.one('const', 'let', 'var')} ${local} = ${this.value(1)};`;
    this.locals.push(local);
    const statements = this.random.list(this.random.between(1, 3), () => this.statement(2));
    if (this.hasSpare) statements.unshift(this.withSpare());
    if (this.shares) statements.push(this.sharing());
    for (const name of this.handed)
      statements.push(`${this.one(`o.planes[1][${this.own}] =`, 'hash ^=')} ${name} * 3;`);
    return `{ ${[first, ...statements, ...this.handed.map((name) => this.handing()[name]())].join(' ')} }`;
  }

  /** `own` is a subscript that no two turns share, with room for `stride` elements. */
  over(counters, own, stride = 1) {
    Object.assign(this, { counters, own, stride, locals: [] });
    return this.body();
  }

  /** A nest whose outer loops come back to the same elements. */
  returning(stride) {
    const [rows, again] = [
      'for (let y = 0; y < m; y++)',
      this.one('for (let k = 0; k < d; k++)', 'for (var k = w; k > first; k--)'),
    ];
    const [heads, counters, own] = this.one(
      [again, ['k'], 'x'],
      [`${rows} ${again}`, ['y', 'k'], 'y * pitch + x'],
      [`${again} ${rows}`, ['k', 'y'], 'y * pitch + x'],
      [`${rows} ${again}`, ['y', 'k'], 'x'],
      [`${again} if (a[k] > 20)`, ['k'], 'w - x'],
    );
    if (!this.random.oneIn(8)) Object.assign(this, { storeShare: 10, handed: [], hasSpare: false, shares: false });
    Object.assign(this, { counters: [...counters, 'x'], own: `(${own}) * ${stride}`, stride, locals: ['s'] });
    const [target, addend] = [
      `b[${this.own}]`,
      this.one('a[k * w + x]', 'a[p]', 'a[x + k] * o.data[k]', () => this.value(1)),
    ];
    const gathering = this.one(
      `${target} += ${addend};`,
      `${target} = b[0 + ${this.own}] - ${addend};`,
      `if (${addend} > ${target}) ${target} = ${addend};`,
      '',
    );
    return `${heads} for (let x = 0; x < w; x++, p++) { ${gathering} ${gathering && this.random.oneIn(2) ? '' : this.statement(1)} }`;
  }

  /** A nest whose outer turns read, add up and store beside its innermost loop. */
  imperfect() {
    const { random } = this;
    const [heads, row] = this.one(
      ['for (let y = 0; y < m; y++)', 'y'],
      ['for (let y = 0; y < m; y++)', 'y'],
      ['for (var y = m - 1; y >= first; y--)', 'y'],
      ['for (let z = 0; z < d && z < 18; z++) for (let y = 0; y < m; y++)', '(z * m + y)'],
    );
    const layout = this.one('rows', 'rows', 'rows', 'columns', 'rows from the end');
    const down = this.one('m', '19', 'pitch');
    const at = (x, y = row) =>
      layout === 'columns' ? `(${x}) * ${down} + ${y}` : `${layout === 'rows' ? y : `(m - 1 - ${y})`} * pitch + ${x}`;
    const element = () =>
      `${this.one('a', 'b', 'b')}[${at(this.one('0', 'first', 'w - 1', 'w'), this.one(row, row, row, row, `(${row} + 1)`, `(${row} - 1)`))}]`;
    const pass = () => {
      const [head, x] = [this.one('k < w', 'k < w', 'k <= w', 'k < d'), `${this.one('a', 'b', 'b')}[${at('k')}]`];
      const turn = this.one(
        `t += ${x}`,
        `t += (${x} - u) ** 2`,
        `if (${x} > t) t = ${x}`,
        `t ||= ${x} > 200`,
        `t = ${x}`,
      );
      return `for (let k = 0; ${head}; k++) ${turn};`;
    };
    const outerStore = () =>
      this.one(
        `c[${row}] ${this.one('=', '+=')} ${this.one('t', 'u', 's')};`,
        `if (t > 20) c[2 * ${row}] = u;`,
        `c[${row}] = b[${at(this.one(0, 1))}];`,
        `${element()} = t;`,
        `b[${at('w')}] = u;`,
      );
    const beside = () => this.one('', '', pass, pass, () => `u = ${this.one('t / 3', element)};`, outerStore);
    Object.assign(this, { storeShare: this.one(10, 10, 10, 5), handed: [], hasSpare: false, shares: false });
    Object.assign(this, { counters: ['y', 'x'], own: at('x'), stride: 1, locals: ['t', 'u'] });
    const own = this.one(
      `b[${this.own}] = b[${this.own}] / 2 - ${this.one('t', 'u', 't * a[x]', '(t === x > 9)', '(u === a[x - 9])')};`,
      `b[${this.own}] = a[${this.own}] / (t || 1) + u;`,
      `b[${this.own}] = u; c[${row}] += a[${this.own}];`,
      `b[${this.own}] += u + ${this.one('a[x] +', '')} b[${this.ownIn(this.one(0, 1))}];`,
      `sum += a[${this.own}] * t;`,
    );
    const inner = `for (let x = ${this.one(0, 0, 1)}; x < w; x++) { ${own} ${random.oneIn(3) ? this.statement(1) : ''} }`;
    const after = random.oneIn(3) ? `${beside()} ${outerStore()}` : '';
    return `${heads} { let t = ${this.one('0', 's', 'false')}, u = ${this.one('1', element)}; ${beside()} ${beside()} ${beside()} ${this.one('', '', 'if (t !== 7)')} ${inner} ${after} }`;
  }

  loop() {
    const stride = this.random.pick([1, 1, 2, 3, 4, 8]);
    this.storeShare = this.random.pick([0, 5, 8, 10]);
    this.divides = this.random.oneIn(6);
    this.clamps = this.random.oneIn(6);
    this.handed = this.random.oneIn(3) ? [this.random.pick(Object.keys(this.handing()))] : [];
    const callback = (own) => {
      this.isInCallback = true;
      return `(x, q) => ${this.over(['q'], own)}`;
    };
    return this.one(
      () => `for (let i = 0; i < n; i++) ${this.over(['i'], stride > 1 ? `${stride} * i` : 'i', stride)}`,
      () => `for (let i = 0; i < n; i++) ${this.over(['i'], 'i')}`,
      () => `for (j = first; j < ${stride} * n; j += ${stride}) ${this.over(['j'], 'j', stride)}`,
      () => `for (j = n - 1; j >= first; j--) ${this.over(['j'], 'j')}`,
      () => `for (let i = 0; i < n / 2 && i < a.length; i++, p += step) ${this.over(['i', 'p'], 'p')}`,
      () =>
        `{ left = n; while (left-- ${this.one('> 0', '')}) { ${this.over(['left', 'p'], 'p', stride)} p += ${stride}; } }`,
      () => `for (let i = 0; i !== n; i = (i + 1) | 0) ${this.over(['i'], 'i + first')}`,
      () =>
        `for (let y = 0; y < m; y++) for (let x = first; x < w; x++) ${this.over(['y', 'x'], `(y * pitch + x) * ${stride}`, stride)}`,
      () => {
        this.mirror = this.one('y * pitch + w - 1 - x', 'y * pitch + w - x', 'y * pitch + first - 1 - x');
        this.storeShare = 10;
        const end = this.one('Math.floor(w / 2)', 'Math.floor(w / 2)', 'w / 2', 'd');
        return `for (let y = 0; y < m; y++) for (let x = 0; x < ${end}; x++) ${this.over(['y', 'x'], 'y * pitch + x')}`;
      },
      () => {
        this.partner = '2 * y * pitch + w + x';
        this.storeShare = 10;
        Object.assign(this, { counters: ['y', 'x'], own: '2 * y * pitch + x', stride: 1, locals: ['s'] });
        const rest = this.one(
          '',
          () => `c[${this.own}] += a[x * d];`,
          () => this.store(),
        );
        return `for (let y = 0; y < m; y++) for (let x = 0; x < w; x++) { ${this.exchange()} ${rest} }`;
      },
      () => this.returning(stride),
      () => this.returning(1),
      () => {
        const [head, sign] = this.one(['for (j = n - 1; j >= first; j--)', '-'], ['for (j = first; j < n; j++)', '+']);
        Object.assign(this, { counters: ['j'], own: 'j', stride: 1, locals: ['s'], storeShare: 10 });
        const rest = this.one('', 'c[j] *= 3;', () => this.store());
        return `${head} { b[j] = b[j ${sign} ${this.random.pick(DISTANCES)}] / 2 - ${this.read(0)}; ${rest} }`;
      },
      () => this.imperfect(),
      () => this.imperfect(),
      () =>
        `for (let y = 0; y < m; y++) { previous = y; phase = first; for (let x = 0; x < w; x++) ${this.over(['y', 'x'], 'y * pitch + x')} }`,
      () =>
        `for (var y = m - 1; y >= 0; y--) for (j = 0; j < w; j++, p++) ${this.over(['y', 'j'], this.one('p', 'j * m + y', 'y * w + j'))}`,
      () =>
        `for (let z = 0; z < 20; z++) for (let y = 0; y < m; y++) if (${this.one('true', 'y !== 1')}) for (let x = -z; x < d - z; x++) ${this.over(['z', 'y', 'x'], '(z * m + y) * d + x + z')}`,
      () =>
        this.one(
          () => `for (let i = 0.5; i < n; i += ${this.one('0.5', '1')}) ${this.over(['i'], 'i * 2')}`,
          () => `for (const x of a) ${this.over(['x'], 'x')}`,
          () => `a.forEach(${callback('q')});`,
          () => {
            Object.assign(this, { counters: ['q', 'x'], own: 'q', stride: 1 });
            return `mapped = a.map((x, q) => ${this.value()});`;
          },
          () => {
            Object.assign(this, { counters: ['q', 'x'], own: 'q', stride: 1 });
            const [v, initial] = [this.value(1), this.one('', ', 0', ', -Infinity', ', s', ', o.total', ', o.flag')];
            const turn = this.one(
              `t + ${v}`,
              `t ^ ${v}`,
              `Math.max(t, ${v})`,
              'x > t ? x : t',
              'x > a[t] ? q : t',
              't',
              v,
            );
            return `mapped = a.reduce((t, x, q) => ${turn}${initial}) ${this.one('', '/ n')};`;
          },
        ),
    );
  }
}

/** The text of a file that exports `[run, Pen, setGain, takeNote]`. */
export function randomFile(random) {
  const writer = new Writer(random);
  const loop = writer.loop();
  const [before, after] = ['spare = round;', 'last = spare;'].map((text) => (random.oneIn(4) ? text : ''));
  const names =
    'j p left sum count hash bits top best at last seen kept product mapped previous earlier phase added'.split(' ');
  const share = random.pick([1, 1, 2, 4]);
  return `${random.oneIn(2) ? "'use strict';" : ''}${PRELUDE}
function run({ a, b, c, wide, hashes, key, cell, view, buffer, o, pen, n, m, w, pitch, d, s, first, step, rounds }) {
  ${random.pick(['let', 'var'])} j = 0, p = first, left = n, sum = s, count = 0, hash = 1, bits = 6, top = 0, best = 40, at = -1, last, seen = false, kept = 0, product = 1, mapped, previous = ${random.pick(['s', 'first', 'undefined'])}, earlier = 2, phase = first;
  let added = s;
  const add = (v) => { added += v; return v; };
  const scale = (v) => v * s + first, { method } = o, bound = method.bind(o, 2);
  var spare = 4;
  ${writer.shares ? SHARED : ''}
  outer: for (let round = 0; round < rounds; round = round ? rounds : 1) {
    ${before} ${loop} ${after}
  }
  return [${[...names.filter(() => random.oneIn(share)), ...(writer.shares ? ['mine', 'tape.where()'] : [])]}];
}
module.exports = [run, Pen, (value) => { gain = value; }, () => note(0)];`;
}

/** Small numbers, with a few of the values that kernels get wrong. */
function filled(random, Type, length) {
  const array = random.array(Type, length);
  const [scale, keeps] = [random.pick([1, 1, 0.25]), random.pick([0, 0, 40])];
  for (let i = 0; i < length; i++) if (!keeps || !random.oneIn(keeps)) array[i] = (random.below(300) - 40) * scale;
  return array;
}

/** What stays the same from call to call, so that programs are used again. */
export const randomKinds = (random) => ({
  types: random.list(5, () => random.pick(TYPES)),
  wideTypes: random.list(2, () => random.pick([BigInt64Array, BigUint64Array])),
  isShared: random.oneIn(6),
  oftenOverlaps: random.oneIn(4),
});

/** These often stay the same for a few calls while the arrays change, since an entry remembers what it has decided for them. */
export function randomNumbers(random) {
  const w = random.pick([3, 17, 40, 130]);
  return {
    n: random.pick([3, 18, 70, 131, 131, 300, 2100]),
    m: random.pick([1, 2, 5, 19]),
    w,
    d: random.pick([...DISTANCES, 20, 20]),
    first: random.pick([0, 0, 0, 1, 3, 17, -2]),
    pitch: w + random.pick([0, 0, 3, -1]),
    s: random.pick([0, 1, 3, 0.1, -7.5, 1000, -0]),
    step: random.pick([1, 1, 2, -1, 0, 19]),
    k: random.pick([2, 2.5, -1]),
    flag: random.pick([true, false, 0, 'yes']),
    total: random.pick([0, 0.1, 2 ** 53 - 900]),
    list: random.list(random.pick([8, 8, 5]), () => random.pick([1, 2, -3, 0.5])),
    bias: random.pick([1, 0.5]),
    gain: random.pick([3, 3, 0.5]),
  };
}

/** `place` moves an array to where a stray access shows. `log` gets what getters and traps see. */
export function randomArguments(random, { types, wideTypes, isShared, oftenOverlaps }, numbers, Pen, place, log) {
  const { n, m, w, k, flag, total } = numbers;
  const length = () => (random.oneIn(5) ? random.pick([n, n - 1, 4 * n, m * w]) : 8 * Math.max(n, m * (w + 3)) + 600);
  const arrayOf = (Type) => {
    const array = filled(random, Type, length());
    if (!isShared) return place(array);
    const shared = new Type(new SharedArrayBuffer(array.byteLength));
    new Uint8Array(shared.buffer).set(new Uint8Array(array.buffer, 0, array.byteLength));
    return shared;
  };
  const [a, own, c, data, plane] = types.map(arrayOf);
  // A NaN's payload is free, so no float is seen as another type.
  const Overlapping = INTEGERS.includes(types[0]) && INTEGERS.includes(types[1]) ? types[1] : types[0];
  const overlapping = () => {
    const width = Overlapping.BYTES_PER_ELEMENT;
    const first = Math.ceil(a.byteOffset / width);
    const start = first + random.pick(DISTANCES);
    const end = Math.floor((a.byteOffset + a.byteLength) / width);
    // Where there is room, its length does not give its distance away.
    const length = end - first > 512 && !random.oneIn(5) ? end - first - 257 : end - start;
    return length > 0 ? new Overlapping(isShared ? structuredClone(a.buffer) : a.buffer, width * start, length) : a;
  };
  const apart = () => place(overlapping().slice());
  const b = random.pick(
    oftenOverlaps ? [overlapping, apart] : [() => own, () => own, () => own, () => own, () => a, overlapping],
  )();
  const bytes = place(filled(random, Uint8Array, 4 * length()));
  const [wide, hashes] = wideTypes.map((Type) => place(random.array(Type, length())));
  const o = {
    data: random.oneIn(8) ? b : data,
    ...{ k, flag, total, list: [...numbers.list] },
    rows: [Int8Array.of(1, -2, 3), [4, 5, 6, 7, 8]],
    planes: [c, plane],
    method(by, v) {
      return v * by + this.k;
    },
  };
  const pen = new Pen(numbers.bias);
  const spying = (value) => ({ get: () => log.push('get') && value, enumerable: false });
  const twists = [
    () => Object.defineProperty(o, 'k', spying(4)),
    () => Object.defineProperty(o.list, 1, spying(2)),
    () => Object.defineProperty(a, 'length', spying(n)),
    () => Object.assign(o, { list: new Proxy(o.list, { get: (list, key) => log.push(key) && list[key] }) }),
    () => Object.assign(o.list, { '-1': 8, NaN: 9 }),
    () => Object.assign(pen, { size: () => log.push('size') }),
    () => Object.defineProperty(o, 'total', { writable: false }),
    () => Object.assign(o, { k: { valueOf: () => log.push('valueOf') } }),
  ];
  if (random.oneIn(5)) random.pick(twists)();
  return {
    ...{ a, b: random.oneIn(9) ? a : b, c: random.oneIn(12) ? a : c, o, pen, own, bytes, ...numbers },
    ...{ wide, hashes: random.oneIn(8) ? wide : hashes, key: random.oneIn(20) ? 5 : randomBigint(random) },
    cell: random.oneIn(8) ? c : place(filled(random, types[4], 2)),
    view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length),
    // Over a resizable buffer, Bun's `Buffer.from` ignores the length.
    buffer: Object.setPrototypeOf(bytes.subarray(0, bytes.length), Buffer.prototype),
    rounds: random.pick([1, 1, 2]),
  };
}

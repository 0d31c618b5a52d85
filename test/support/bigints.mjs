// Random formulas on bigints and local arrays. V8 is the oracle, for the values and for the errors.
// They are written in the names `a` and `b` (bigints), `x` and `y` (numbers), the scalar `s` and the table `wide`.

const EDGES = [0n, 1n, 2n, 3n, 7n, 10n, 63n, 64n, 255n, 1000n, 86400000n, 0x9e3779b97f4a7c15n].concat(
  [31n, 32n, 53n, 63n].flatMap((bits) => [(1n << bits) - 1n, 1n << bits]),
  (1n << 64n) - 1n,
);

export function randomBigint(random) {
  const edge = random.oneIn(5)
    ? BigInt.asUintN(random.between(1, 64), random.scalar(BigUint64Array))
    : random.pick(EDGES);
  return edge < 1n << 63n && random.oneIn(4) ? -edge : edge;
}

/** The writers of expressions. `held` gives what fits 64 bits, and `any` what may not. */
export function expressionsOf(random, { bigints, numbers, table }) {
  const constant = () => `(${randomBigint(random)}n)`;
  const divisor = () => `(${randomBigint(random) || 9n}n)`;
  const places = () => `${random.pick([0, 1, 5, 27, 31, 32, 33, 63, 64, 70])}n`;
  const writer = (leaves, ways) => (depth) =>
    depth <= 0 ? random.pick(leaves)() : `(${random.pick(ways)(() => random.below(depth))})`;
  const name = () => random.pick(bigints);
  const held = writer(
    [name, name, name, constant],
    [
      (d) => `BigInt.asIntN(${random.pick([64, 64, 64, 1, 8, 32, 33])}, ${any(d() + 1)})`,
      (d) => `BigInt.asUintN(${random.pick([64, 64, 64, 0, 8, 32, 63])}, ${any(d() + 1)})`,
      (d) => `${any(d() + 1)} & ${random.pick(['0xffn', '0xffffffffn', '0xffffffffffffffffn', '((1n << 64n) - 1n)'])}`,
      (d) => `${held(d())} >> ${places()}`,
      (d) => `${held(d())} >> (${any(d())} & 127n)`,
      (d) => `${held(d())} % ${divisor()}`,
      (d) => `${held(d())} / ${random.pick([3, 7, 10, 16, 1000, 86400000])}n`,
      (d) => `${held(d())} % ${nonzero(d())}`,
      (d) => `${condition(d())} ? ${held(d())} : ${held(d())}`,
      (d) => `BigInt.asIntN(32, ${any(d())}) * BigInt.asIntN(30, ${any(d())}) + BigInt.asUintN(40, ${any(d())})`,
      (d) => `BigInt(${number(d())} ${random.pick(['| 0', '>>> 0', '& 255'])})`,
      (d) => `BigInt(${condition(d())})`,
      (d) => guarded(`(${name()} & 3n)`, held(d())),
      (d) => `${table}[${number(d())} & 7] ?? ${constant()}`,
      (d) => `${table}[${held(d())} & 3n] ?? 0n`,
    ],
  );
  /** A division by what is often 0n, which only the other items reach. */
  const guarded = (by, value) =>
    random.pick([`${by} ? ${value} % ${by} : 1n`, `${by} === 0n ? 1n : ${value} / ${by}`, `${by} && ${value} % ${by}`]);
  const nonzero = (depth) => (random.oneIn(8) ? held(depth) : `(${held(depth)} || ${divisor()})`);
  const any = writer(
    [() => held(0)],
    [
      ...['+', '-', '*', '*', '&', '|', '^', '^'].map((operator) => (d) => `${any(d())} ${operator} ${any(d())}`),
      (d) => `${random.pick(['-', '~'])}${any(d())}`,
      (d) => `${any(d())} << ${places()}`,
      (d) => `${held(d())} ${random.pick(['<<', '>>'])} BigInt.asIntN(8, ${any(d())})`,
      (d) => `${held(d())} / ${random.oneIn(2) ? divisor() : nonzero(d())}`,
      (d) => `${any(d())} ** ${random.below(4)}n`,
      (d) => `${condition(d())} ? ${any(d())} : ${any(d())}`,
      (d) => `Number.isFinite(${numbers[0]}) ? BigInt(Math.floor(${numbers[0]})) : ${any(d())}`,
      (d) => held(d() + 1),
      (d) => held(d() + 1),
    ],
  );
  const number = writer(
    [() => random.pick(numbers), () => random.pick(numbers), () => random.below(9)],
    [
      (d) => `Number(${held(d())})`,
      (d) => `Number(${any(d())} & 15n)`,
      (d) => `${number(d())} ${random.pick(['+', '-', '*', '&'])} ${number(d())}`,
    ],
  );
  const relation = () => random.pick(['<', '<=', '>', '>=', '===', '!==', '==']);
  const condition = (depth) =>
    `(${random.pick([
      () => `${held(depth)} ${relation()} ${held(depth)}`,
      () => `${held(depth)} ${relation()} ${number(depth)}`,
      () => `!(${any(depth)} & 1n)`,
      () => `${number(depth)} ${relation()} ${number(depth)}`,
      () => `${held(0)} > 0n ${random.pick(['&&', '||'])} ${held(depth)} < ${held(0)}`,
    ])()})`;
  return { held, any, number, condition };
}

/** Statements that leave a bigint in `h`. */
function bigintStatements(random, names) {
  const outer = expressionsOf(random, names);
  const { held, any, condition } = expressionsOf(random, { ...names, bigints: [...names.bigints, 'h', 'h'] });
  const wrap = random.pick(['BigInt.asUintN(64, #)', 'BigInt.asIntN(64, #)', '(#) & 0xffffffffn']);
  const step = () => `h = ${wrap.replace('#', any(2))};`;
  const statements = [
    step,
    () => `if (${condition(1)}) ${step()} else h = ${held(1)};`,
    () => `if (${names.bigints[1]} !== 0n) h %= ${names.bigints[1]};`,
    () => `{ const unused = ${held(0)} / ${held(1)}; }`,
    () => `for (let k = 0; k < ${random.pick([3, `(${names.numbers[1]} & 7)`])}; k++) ${step()}`,
    () => `for (const v of ${names.table}) h = ${wrap.replace('#', `h * 31n + v ^ ${any(0)}`)};`,
    () => `{ let n = 0n; for (let v = BigInt.asUintN(12, h); v; v &= v - 1n) n++; h = n; }`,
    () =>
      `{ let p = BigInt.asUintN(64, h), q = BigInt.asUintN(20, ${any(1)}); while (q !== 0n) [p, q] = [q, p % q]; h = p; }`,
    () =>
      `{ const t = new Big${random.pick(['Int', 'Uint'])}64Array(4); t[${outer.number(1)} & 3] = ${any(1)}; t[1] += h; h = t[${outer.number(0)} & 3]; }`,
  ];
  return `let h = ${outer.held(1)}; ${random.list(random.below(3), () => random.pick(statements)()).join(' ')}`;
}

const LOCAL_CLASSES = ['Float32', 'Float64', 'Int8', 'Uint8', 'Uint8Clamped', 'Int16', 'Uint16', 'Int32', 'Uint32'];

/** Statements that fill a local array `t`, and a writer of what is read from it. Only a typed one is written outside. */
export function localArrayOf(random, numbers) {
  const [size, isTyped] = [random.pick([1, 2, 3, 4, 4, 8, 8, 16, 32]), !random.oneIn(3)];
  const leaf = () => random.pick([...numbers, random.pick([1, -3, 0.5, 300])]);
  const inside = () => random.pick([random.below(size), `(${leaf()} >>> 0) % ${size}`, `(${leaf()} & ${size - 1})`]);
  const anywhere = () =>
    random.pick([inside(), inside(), `${leaf()} & 15`, `(${leaf()} % 5) / 2`, random.pick(numbers), size, -1]);
  const entry = () => random.pick([`t[${inside()}]`, `(t[${anywhere()}] ?? 9)`, `t[${anywhere()}]`]);
  const value = () => `${random.oneIn(2) ? entry() : leaf()} ${random.pick(['+', '-', '*', '^'])} ${leaf()}`;
  const written = isTyped ? anywhere : inside;
  const few = Math.min(size, 4);
  const statements = [
    () => `t[${written()}] ${random.pick(['=', '+=', '*=', '|='])} ${value()};`,
    () => `t[${written()}]++;`,
    () => `if (${leaf()} > ${entry()}) t[${written()}] = ${value()};`,
    () => `for (let k = 0; k < t.length; k++) t[k] += k * ${leaf()};`,
    () => `for (let k = 0; k < (${leaf()} & 7); k++) t[(k + (${leaf()} & 255)) % ${size}] += ${value()};`,
    () => `for (let k = 0; k < ${few}; k++) for (let m = 0; m < k; m++) t[k] -= t[m] * ${leaf()};`,
    () =>
      `for (let k = 1; k < ${few}; k++) for (let m = k; m > 0 && t[m - 1] > t[m]; m--) [t[m], t[m - 1]] = [t[m - 1], t[m]];`,
    () => `{ let sum = 0; for (const v of t) sum += v; t[${inside()}] = sum; }`,
    () => `t.fill(${value()}, ${random.below(size)});`,
  ];
  const Class = `${random.pick(LOCAL_CLASSES)}Array`;
  const items = () => random.list(size, leaf);
  const makers = isTyped
    ? [
        `new ${Class}(${size})`,
        `new ${Class}(${size}).fill(${leaf()})`,
        `${Class}.of(${items()})`,
        `new ${Class}([${items()}])`,
      ]
    : [`Array(${size}).fill(${leaf()})`, `new Array(${size}).fill(0)`, `[${items()}]`];
  const body = random.list(random.between(1, size > 8 ? 2 : 4), () => random.pick(statements)());
  return { statements: `const t = ${random.pick(makers)}; ${body.join(' ')}`, entry };
}

const NAMES = { bigints: ['a', 'b', 's'], numbers: ['x', 'y'], table: 'wide' };

/** `gives` is 'low bits', 'bigint', 'number' or 'boolean'. A 'bigint' fits 64 bits. */
export function randomWideProgram(random) {
  const formula = (gives, statements, result) => ({
    gives,
    text: `(a, b, x, y, s) => { ${statements} return ${result}; }`,
  });
  if (random.oneIn(3)) {
    const { statements, entry } = localArrayOf(random, NAMES.numbers);
    return formula('number', statements, `${entry()} + ${entry()}`);
  }
  const { held, any, number, condition } = expressionsOf(random, { ...NAMES, bigints: [...NAMES.bigints, 'h', 'h'] });
  const [gives, write] = random.pick([
    ['low bits', any],
    ['low bits', any],
    ['bigint', held],
    ['number', number],
    ['boolean', condition],
  ]);
  return formula(gives, bigintStatements(random, NAMES), write(random.between(1, 3)));
}

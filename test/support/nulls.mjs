// Random formulas over the columns `x`, `y`, `flag` and `other`, which have nulls. Each piece comes as text, and as a function
// of a row that follows the rules of docs/arrow.md word for word.

const piece = (text, run, more) => ({ text, run, ...more });
const read = (name) => piece(name, (row) => row[name]);
const strictly =
  (compute, ...operands) =>
  (row) => {
    const values = operands.map(({ run }) => run(row));
    return values.includes(null) ? null : compute(...values);
  };
const operator = (sign, a, b) =>
  piece(`(${a.text} ${sign} ${b.text})`, strictly(new Function('a', 'b', `return a ${sign} b`), a, b));
/** JavaScript's own answer, for an operator that a null does not spread through. */
const plainly = (sign, a, b) => {
  const compute = new Function('a', 'b', `return a ${sign} b`);
  return piece(`(${a.text} ${sign} ${b.text})`, (row) => compute(a.run(row), b.run(row)));
};
const constant = (value) => piece(`${value}`, () => value);
const VARIABLES = ['s', 'u'];

class Writer {
  constructor(random) {
    this.random = random;
  }

  column() {
    return read(this.random.pick('xy'));
  }

  number(depth) {
    const { random } = this;
    const next = () => this.number(depth - 1);
    if (depth <= 0)
      return random.oneIn(4) ? constant(random.below(4)) : read(random.pick(['x', 'y', 'k', ...VARIABLES]));
    return random.pick([
      () => operator(random.pick('+-*'), next(), next()),
      () => plainly(random.pick(['??', '||', '&&']), next(), next()),
      () => this.choice(depth, next(), random.oneIn(4) ? constant(null) : next()),
      () => operator('+', next(), this.boolean(depth - 1)),
      next,
    ])();
  }

  choice(depth, a, b) {
    const test = this.test(depth - 1);
    return piece(`(${test.text} ? ${a.text} : ${b.text})`, (row) =>
      test.run(row) === null ? null : (test.run(row) ? a : b).run(row),
    );
  }

  /** One side settles the answer if it is `decisive`, whatever the other is. */
  kleene(decisive, a, b) {
    return piece(`(${a.text} ${decisive ? '||' : '&&'} ${b.text})`, (row) => {
      const sides = [a.run(row), b.run(row)];
      return sides.includes(decisive) ? decisive : sides.includes(null) ? null : !decisive;
    });
  }

  boolean(depth) {
    const { random } = this;
    const next = () => this.boolean(depth - 1);
    if (depth <= 0)
      return random.oneIn(2)
        ? read(random.pick(['flag', 'other']))
        : operator(random.pick(['<', '>=', '===', '!==']), this.column(), this.number(0));
    const negated = (test) =>
      piece(
        `!${test.text}`,
        strictly((value) => !value, test),
      );
    const isNull = ({ text, run }) => {
      const [suffix, isEqual] = random.pick([
        [' === null', true],
        [' == undefined', true],
        [' !== null', false],
        [' != null', false],
      ]);
      return piece(`(${text}${suffix})`, (row) => (run(row) === null) === isEqual);
    };
    return random.pick([
      () => this.kleene(random.oneIn(2), next(), next()),
      () => this.kleene(random.oneIn(2), next(), next()),
      () => operator('<=', this.column(), this.number(depth - 1)),
      () => negated(this.test(depth - 1)),
      () => isNull(random.oneIn(2) ? next() : operator('+', this.column(), this.number(depth - 1))),
      () => plainly('??', next(), next()),
      () => this.choice(depth, next(), next()),
    ])();
  }

  /** Gives null only where it is unknown. */
  test(depth) {
    if (!this.random.oneIn(4)) return this.boolean(depth);
    const { text, run } = operator('-', this.column(), this.number(depth));
    return piece(text, (row) => Boolean(run(row)));
  }

  /** A statement's `run` gives undefined unless it returns. `assigns` lists its variables. */
  statement(depth, mayReturn) {
    const { random } = this;
    const nullify = (row, assigns) => {
      for (const name of assigns) row[name] = null;
    };
    if (depth <= 0 || random.oneIn(3)) {
      const [name, value] = [random.pick(VARIABLES), operator('+', this.column(), this.number(random.below(2)))];
      const run = (row) => {
        row[name] = value.run(row);
      };
      return piece(`${name} = ${value.text};`, run, { assigns: [name] });
    }
    const both = (a, b) =>
      piece(`{ ${a.text} ${b.text} }`, (row) => a.run(row) ?? b.run(row), { assigns: [...a.assigns, ...b.assigns] });
    const [test, a] = [
      this.test(random.below(2)),
      random.oneIn(2) ? both(this.statement(depth - 1), this.statement(0)) : this.statement(depth - 1),
    ];
    if (random.oneIn(3)) {
      // A test of what the body assigns may become unknown in a later turn.
      const condition = random.oneIn(3) ? this.boolean(0) : operator('<', read(a.assigns[0]), constant(4));
      const turn = `turn${depth}`;
      const run = (row) => {
        for (let turns = 0; turns < 3 && condition.run(row) !== false; turns++) {
          if (condition.run(row) === null) return nullify(row, a.assigns);
          a.run(row);
        }
      };
      return piece(`for (let ${turn} = 0; ${turn} < three && ${condition.text}; ${turn}++) ${a.text}`, run, {
        assigns: a.assigns,
      });
    }
    if (mayReturn && random.oneIn(3)) {
      const value = operator('*', this.column(), this.number(1));
      const run = (row) => (test.run(row) === null ? null : test.run(row) ? value.run(row) : undefined);
      return piece(`if (${test.text}) return ${value.text};`, run);
    }
    const b = this.statement(depth - 1);
    const assigns = [...a.assigns, ...b.assigns];
    const run = (row) => (test.run(row) === null ? nullify(row, assigns) : (test.run(row) ? a : b).run(row));
    return piece(`if (${test.text}) { ${a.text} } else { ${b.text} }`, run, { assigns });
  }
}

/** The formula takes a table, a scalar `k` that may be null, and 3. `resultsOf` gives a list for a row with its `k`. */
export function randomFormulaWithNulls(random) {
  const writer = new Writer(random);
  const count = random.pick([1, 1, 3]);
  const statements = random.list(random.below(4), () => writer.statement(2, count === 1));
  const results = random.list(count, () =>
    operator('+', writer.number(random.below(4)), random.oneIn(2) ? constant(0) : read(random.pick(VARIABLES))),
  );
  const returned = results.map(({ text }) => text);
  const body = `let s = 1, u = +y; ${statements.map(({ text }) => text).join(' ')} return ${count > 1 ? `[${returned}]` : returned};`;
  function resultsOf(given) {
    const row = { ...given, s: 1, u: given.y };
    for (const { run } of statements) {
      const result = run(row);
      if (result !== undefined) return [result];
    }
    return results.map(({ run }) => run(row));
  }
  return { text: `({ x, y, flag, other }, k, three) => { ${body} }`, resultsOf };
}

// Texts in JavaScript's oddest spellings, mostly without semicolons. None is run. What the transform adds must leave each
// node of the text with the very tokens that it had, and V8 must still compile it. It throws at the first fault.

import assert from 'node:assert/strict';
import { generatedPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { getLineInfo, parse } from 'acorn';
import { transformOf } from '../support/marked.mjs';
import { Random } from '../support/random.mjs';

// A capital stands for what the rule of that name gives, and `;` for any end of a statement.
const RULES = {
  A: [
    ...'aikfn1',
    'a[i]',
    'a.b',
    'this',
    'i++',
    'k--',
    '"s"',
    '`t`',
    '/r/g',
    'Math.abs(E)',
    '(E)',
    '(E, E)',
    '[E]',
    'A.b',
    'A?.b',
    'A(E)',
    'B',
    'B',
    'new f',
    'new f(E)',
    '({ M, M })',
  ],
  B: ['f.bind(a)', 'a.b.bind(a, k)', 'a[k].bind(this)', 'a.map(F)', 'a.reduce(F, 0)', 'a.b.map((v) => v * k)'],
  E: [
    'A',
    'A',
    'A',
    'B',
    'F',
    'F',
    'A + A',
    'A in A',
    'A ** A',
    '-A',
    'typeof A',
    'A && A',
    'A ?? A',
    'A ? E : E',
    'T = E',
    'T = F',
    'k += E',
    '{ M }',
    'class { M M }',
    'await A',
    'yield E',
  ],
  F: [
    '(v) => E',
    'v => k * v++',
    '() => E',
    '(v = 1) => k + A',
    '(/**/) => k',
    'v => (E, k)',
    '(v) => { S S }',
    'function (v) { D S return k; }',
    'function g() { D S S }',
    'async (v) => E',
    'function* (v) { S }',
  ],
  M: [
    'm(v) { D S return k; }',
    'n() { return k }',
    '[k](v) { S }',
    'get g() { S }',
    'm: F',
    'm = F;',
    'static { S }',
    'static m(v) { S }',
    '...A',
  ],
  T: ['k', 'a.b', 'a[i]', '(a).b', '[k]', 'f.prototype.m', 'exports.m'],
  D: ['', '', '', '"use strict";', '"use lanewise";'],
  H: [
    'for (let i = 0; i < n; i++)',
    'for (var i = 0, g = F; i < n; i++)',
    'for (i = 0; i < a.length; i += 2)',
    'for (T = E; i < n; i++)',
    'for (; i < n; i++)',
    'for ((i = 0); i < n; i++)',
    'for (let i; i < n; i++)',
    'while (i++ < n)',
    'while (A)',
    'for (const v of a)',
    'for (k in a)',
  ],
  L: [
    'H S',
    'H a[i] = E;',
    'H a[i] = k;',
    'H { a[i] = k; S }',
    'H;',
    'do S while (A);',
    'a.forEach(F);',
    'a.forEach((v, i) => a[i] = k);',
    '(a.forEach((v) => k));',
  ],
  S: [
    'L',
    'L',
    'L',
    'L',
    'E;',
    'T = F;',
    'T = F, T = F;',
    'var g = E;',
    'const h = F;',
    'let p = F, q = E;',
    'function g(v) { D S return k; }',
    'class Z { M M }',
    'if (A) S',
    'if (A) S else S',
    'if (A) L else S',
    'x: L',
    'x: y: L',
    'x: { S S }',
    'break x;',
    'continue;',
    'return E;',
    'switch (A) { case 1: S S default: S }',
    'try { S } catch { S }',
    ';(function () { D S S })();',
    'with (a) S',
  ],
  X: [
    'S',
    'S',
    'export const e = F;',
    'export default E;',
    'export function e(v) { S return k; }',
    'export default function (v) { S }',
    'export class Y { M }',
  ],
};
const SHORTEST = {
  A: 'k',
  B: 'f.bind(a)',
  E: 'k',
  F: '(v) => v * k',
  M: 'm(v) { return k }',
  T: 'k',
  L: 'while (i++ < n) a[i] = k;',
  S: 'k++;',
};
const ENDS = ['\n', '\n', '\n', ';', ';\n', ' // so\n', '\n;'];

function expand(random, text, depth) {
  const ended = text.replace(/(?<!for \([^{]*);|;$/g, () => random.pick(ENDS));
  return ended.replace(/\b[ABEFMTDHLSX]\b/g, (name) =>
    expand(random, (depth <= 0 && SHORTEST[name]) || random.pick(RULES[name]), depth - 1),
  );
}

function parsed(code, sourceType, onToken) {
  if (sourceType === 'script') new Function(code);
  return parse(code, {
    ecmaVersion: 'latest',
    sourceType,
    allowReturnOutsideFunction: sourceType === 'script',
    onToken,
  });
}

/** For each node, its type and which of the tokens at `starts` it has. */
function* spansIn(node, starts) {
  if (typeof node !== 'object' || node === null) return;
  const first = node.type ? starts.findIndex((start) => start >= node.start) : -1;
  const last = node.type ? starts.findLastIndex((start) => start < node.end) : -1;
  if (first >= 0 && first <= last) yield `${node.type} of the tokens ${first} to ${last}`;
  for (const child of Object.values(node)) yield* spansIn(child, starts);
}

/** Gives how many of the texts were JavaScript, and have been changed. */
export function checkSpellings(seeds, first = 0) {
  let changed = 0;
  for (let seed = first; seed < first + seeds; seed++) {
    const [random, tokens] = [new Random(seed), []];
    const sourceType = random.oneIn(4) ? 'module' : 'script';
    const text = expand(random, `D var a, f, i, k, n; ${sourceType === 'module' ? 'X X export {}' : 'S S'}`, 4);
    let tree;
    try {
      tree = parsed(text, sourceType, tokens);
    } catch {
      continue;
    }
    const result = transformOf(text, { filename: 'a.js', all: true, isOfHook: seed % 2 === 1 });
    if (!result) continue;
    const about = `seed ${seed}:\n${text}\n\nbecomes\n${result.code}`;
    const starts = tokens
      .filter(({ type }) => !/^(;|eof)$/.test(type.label))
      .filter(({ start, end }) => end > start)
      .map(({ start }) => start);
    const [map, lines] = [new TraceMap(result.map), result.code.split('\n')];
    const moved = starts.map((start) => {
      const { line, column } = generatedPositionFor(map, { source: 'a.js', ...getLineInfo(text, start) });
      return lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, column);
    });
    assert.doesNotThrow(() => parsed(result.code, sourceType), about);
    const kept = new Set(spansIn(parsed(result.code, sourceType), moved));
    for (const span of spansIn(tree, starts)) assert(kept.has(span), `no ${span}, for ${about}`);
    changed++;
  }
  return changed;
}

import { mkdirSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { node, ROOT } from './support/expect.mjs';

const tsc = (project) => node(['node_modules/typescript/bin/tsc', '-p', project, '--pretty', 'false']);

test('the declarations accept and refuse what test/types expects', () => {
  expect(tsc('test/types')).toMatchObject({ status: 0, stdout: '' });
});

const PRELUDE = `import * as flat from 'lanewise'; import * as overArrow from 'lanewise/arrow';
  import * as overNdarray from 'lanewise/ndarray'; import { tableFromArrays, vectorFromArray } from 'apache-arrow';
  const [x, bytes, vector] = [new Float32Array(4), new Uint8Array(4), vectorFromArray([1])] as const;
  const [by, matrix] = [overArrow.groupBy(tableFromArrays({ x }), ['x']), { data: x, shape: [4] }];
  const same = (a: number) => a;`;

/** The last option of each is wrong. */
const WRONG_OPTIONS = `flat.vectorize((a) => a, { type: 'float' })
  flat.vectorize((a) => a, { type: 'int8', precison: 'float32' })
  flat.vectorize('(a) => a', { type: 'float' })
  flat.indexed((i) => i, { uses: 1 })
  flat.sum(x, { skipNan: true })
  flat.mean(x, { skipNaN: 1 })
  flat.sum(x, { components: 2, axis: 2 })
  flat.max(x, { components: 2, axis: 1, skipNan: true })
  flat.min(x, { components: 2, out: bytes })
  flat.argmax(x, { by: bytes, groups: 2, mode: 'clip' })
  flat.bincount(bytes, { groups: 2, mode: 'clip' })
  flat.where(bytes, x, 1, { ouy: x })
  flat.where(bytes, 1, x, { out: bytes })
  flat.blend(x, x, 1, { lane: 2 })
  flat.blend(x, 0, 1, { out: bytes })
  flat.select(x, x, bytes, { rule: 'top' })
  flat.bitselect(0, x, x, { ouy: x })
  flat.quantile(x, 0.5, { skipNan: true })
  flat.convert(x, 'int8', { rounding: 'up' })
  flat.take(x, bytes, { mode: 'clamp' })
  flat.vectorize(same)(x, { out: 1 })
  flat.vectorize(same).sum(x, { components: 2, axis: 2 })
  flat.indexed(same).sum(4, { by: bytes, groups: 2, mode: 'clip' })
  overArrow.vectorize((a) => a, { type: 'float' })
  overArrow.sum(vector, { by, skipNan: true })
  overArrow.quantile(vector, 0.5, { skipNan: true })
  overArrow.convert(vector, 'int8', { scal: 2 })
  overArrow.vectorize(same).max(vector, { by, skipNaN: 1 })
  overNdarray.vectorize((a) => a, { type: 'float' })
  overNdarray.sum(matrix, { skipNan: true })
  overNdarray.max(matrix, { axis: 0, keepdims: true })
  overNdarray.where(matrix, matrix, 1, { ouy: matrix })
  overNdarray.vectorize(same).sum(matrix, { axis: 0, keepDims: 1 })`.split('\n');

test('a wrong option is reported at that option, and nothing else is', () => {
  const folder = `${ROOT}build/wrong-options`;
  const lines = [...PRELUDE.split('\n'), ...WRONG_OPTIONS];
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${folder}/calls.mts`, lines.join('\n'));
  writeFileSync(
    `${folder}/tsconfig.json`,
    JSON.stringify({ extends: '../../test/types/tsconfig.json', include: ['.'] }),
  );
  const places = [...tsc(folder).stdout.matchAll(/calls\.mts\((\d+),(\d+)\)/g)];
  expect(places.map(([, line, column]) => [lines[line - 1], lines[line - 1].slice(column - 1)])).toEqual(
    WRONG_OPTIONS.map((call) => [call, call.match(/\w+: [^:]*$/)[0]]),
  );
});

import lanewise from 'lanewise';
import { expect, test } from 'vitest';
import { cases, sweep } from './sweep/sweep.mjs';

const { tiers } = lanewise.runtime();

test.each(Object.keys(cases))(`%s equals its oracle on ${tiers.join(', ')}`, (name) => {
  expect(sweep(name, tiers)).toBeGreaterThan(0);
});

test('every kernel has a case', () => {
  const kernels = Object.keys(lanewise).filter((name) => typeof lanewise[name] === 'function');
  expect([...Object.keys(cases), 'configure', 'helper', 'runtime'].sort()).toEqual(kernels.sort());
});

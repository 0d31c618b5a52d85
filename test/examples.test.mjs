import { expect, test } from 'vitest';
import { node } from './support/expect.mjs';

function outputOf(example) {
  const { status, stdout, stderr } = node([`build/tools/examples/${example}.js`]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  return stdout;
}

test('the main job equals its plain loops', () => {
  const output = outputOf('flights');
  expect(output).toContain('200,000 flights');
  expect(output.match(/ equal$/gm)).toHaveLength(6);
});

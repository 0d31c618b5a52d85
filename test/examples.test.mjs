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
  expect(output.match(/ equal$/gm)).toHaveLength(7);
});

test.each([
  ['image-planes', '3 x 480 x 640 floats; the top right pixel is 1.0, 0.0, 0.2'],
  ['stereo', '48000 frames; the left peaks at 30000, and the right at 1000'],
])('%s prints its answer', (example, answer) => {
  expect(outputOf(example)).toBe(answer);
});

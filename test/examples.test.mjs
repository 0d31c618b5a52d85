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
  expect(output.match(/ equal$/gm)).toHaveLength(8);
});

test.each([
  ['image-tensor', '3 x 480 x 640 floats; the top right pixel is 2.25, -2.04, -0.92'],
  [
    'arrow-query',
    '7803 of 200000 flights, with 3745034 miles; the first is {"delay": 177, "distance": 491, "time": 0}',
  ],
  ['ndarray-mask', 'shape 2,3,4; the first matrix is 1,-9,-9,-9,5,6,-9,-9,9,10,11,-9'],
  ['tfjs-preprocess', 'lanewise: shape 1,3,224,224; the first pixel is 3,2,0'],
  ['stereo', 'The channels peak at 30000 and 1000; the mix at 15034, or when it clips at 32767'],
])('%s prints its answer', (example, answer) => {
  expect(outputOf(example)).toBe(answer);
});

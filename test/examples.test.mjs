import { readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { node, ROOT } from './support/expect.mjs';

function outputOf(example, ...args) {
  const { status, stdout, stderr } = node([`build/tools/examples/${example}.js`, ...args]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  return stdout;
}

test('the main job equals its plain loops', () => {
  const { stdout, stderr } = node(['--import', 'lanewise/register', 'build/tools/examples/flights.js'], {
    LANEWISE_REPORT: '1',
  });
  expect([stdout, stderr]).toEqual([expect.stringContaining('200,000 flights'), expect.stringContaining('on lanes')]);
  expect(stdout.match(/ equal$/gm)).toHaveLength(9);
});

test('the volcano is lit from the north-west', () => {
  expect(outputOf('hillshade', 'build/hillshade.png')).toBe('build/hillshade.png has 688 x 480 pixels');
  const { data, width } = PNG.sync.read(readFileSync(`${ROOT}build/hillshade.png`));
  const greenAt = (y, x) => data[4 * (y * width + x) + 1];
  expect(greenAt(90, 90)).toBeGreaterThan(greenAt(370, 330) + 50);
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

import { expect, test } from 'vitest';
import { node } from './support/expect.mjs';

test('the declarations accept and refuse what test/types expects', () => {
  expect(node(['node_modules/typescript/bin/tsc', '-p', 'test/types'])).toMatchObject({ status: 0, stdout: '' });
});

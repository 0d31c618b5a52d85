import { createRequire } from 'node:module';

/** The raw addon that the package itself uses. */
export const { addon } = createRequire(import.meta.url)('../../dist/addon.js');

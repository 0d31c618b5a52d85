// The formula compiler's two halves.

import type * as Compiler from '../formula/compile';
import type * as Parser from '../formula/parse/index';

let loadedCompiler: typeof Compiler | undefined;

/** Neither is loaded by a program that needs no formula. */
export const compiler = (): typeof Compiler => (loadedCompiler ??= require('../formula/compile'));
export const parser = (): typeof Parser => require('../formula/parse/index');

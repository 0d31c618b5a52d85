// Prints the milliseconds that a new process takes to make one program's kernel, and then for its first call.
// Usage: first-call.js PROGRAM

import { indexed } from 'lanewise';
import { PROGRAMS } from './programs';

const { formula, argumentsFor } = PROGRAMS[process.argv[2]];
const [shape, ...args] = argumentsFor(2 ** 13);
const start = performance.now();
const kernel = indexed(`${formula}`);
const made = performance.now();
kernel(shape, ...args);
console.log(JSON.stringify([made - start, performance.now() - made]));

// The errors for an item that has no result. The first three are JavaScript's own.

import { rangeError, typeError } from './errors';
import { Fault } from './host/enums';

const PROBLEMS: Record<Fault, string> = {
  [Fault.zeroDivisor]: 'Division by zero: the formula divides a bigint by 0n; test the divisor first',
  [Fault.notWhole]: 'BigInt() is given NaN, an infinity or a fraction; test for those first',
  [Fault.undefined]:
    'the formula needs a bigint where it has undefined, as outside a table; give that another value, as in table[k] ?? 0n',
  [Fault.outsideArray]:
    'the formula writes outside a local array, and then depends on what that has added; test the subscript first, ' +
    'or make it a typed array, which drops such a write',
  [Fault.rounded]:
    'a row has a 64-bit integer beyond ±2 ** 53, which arithmetic would round; ' +
    'pass it to Number() to allow that, or compute with bigints, as in n * 2n',
  [Fault.timeOverflow]: 'a time is NaN, or overflows its type; test for that, or pass each time to Number()',
};

export const errorFor = (fn: string, fault: Fault): Error =>
  (fault === Fault.undefined ? typeError : rangeError)(fn, PROBLEMS[fault]);

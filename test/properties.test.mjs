import fc from 'fast-check';
import {
  bitwiseNot,
  byteswap,
  compare,
  configure,
  deinterleave,
  expand,
  filter,
  interleave,
  nonzero,
  reverse,
  rotateLeft,
  rotateRight,
  runtime,
  swizzle,
  take,
  where,
} from 'lanewise';
import { expect, test } from 'vitest';
import { onEveryTier } from './on-every-tier.mjs';
import { ALL_TYPES, bytesOf, INTEGER_TYPES, toBitmask } from './support/arrays.mjs';
import { Random } from './support/random.mjs';

fc.configureGlobal({ seed: 1, numRuns: 150 });

const hex = (array) => Buffer.from(bytesOf(array)).toString('hex');
const [anyType, integerType] = [ALL_TYPES, INTEGER_TYPES].map((types) => fc.constantFrom(...types));
const truths = fc.array(fc.boolean(), { maxLength: 600, size: 'max' });
const [sources, lengths, small] = [
  fc.integer().map((seed) => () => new Random(seed)),
  fc.nat(900),
  fc.integer({ min: 1, max: 9 }),
];
const holds = (...parts) => fc.assert(fc.property(...parts));

onEveryTier(() => {
  test('filter undoes expand, and equals take of nonzero', () => {
    holds(sources, anyType, truths, fc.nat(70), small, (source, Type, truth, offset, components) => {
      const mask = toBitmask(truth, offset);
      const x = source().array(Type, truth.filter(Boolean).length * components);
      const expanded = expand(x, mask, { components });
      expect(hex(filter(expanded, mask, { components }))).toBe(hex(x));
      expect(hex(take(expanded, nonzero(mask), { components }))).toBe(hex(x));
    });
  });

  test('deinterleave undoes interleave', () => {
    holds(sources, anyType, lengths, small, (source, Type, length, channels) => {
      const random = source();
      const planes = random.list(channels, () => random.array(Type, length));
      expect(deinterleave(interleave(planes), channels).map(hex)).toEqual(planes.map(hex));
    });
  });

  test('rotations invert', () => {
    holds(sources, integerType, lengths, fc.integer(), (source, Type, length, turns) => {
      const random = source();
      const x = random.array(Type, length);
      for (const count of [turns, random.array(Type, length)])
        expect(hex(rotateRight(rotateLeft(x, count), count))).toBe(hex(x));
    });
  });

  test('reverse, byteswap and bitwiseNot undo themselves', () => {
    holds(sources, integerType, lengths, small, (source, Type, length, components) => {
      const x = source().array(Type, length * components);
      for (const act of [(array) => reverse(array, { components }), byteswap, bitwiseNot])
        expect(hex(act(act(x)))).toBe(hex(x));
    });
  });
});

test('all tiers agree on a whole query', () => {
  holds(
    sources,
    anyType,
    lengths,
    fc.double(),
    fc.array(fc.nat(2), { minLength: 1, maxLength: 9 }),
    (source, Type, length, bound, pattern) => {
      const random = source();
      const [x, y] = [random.array(Type, 3 * length), random.array(Type, 3 * length)];
      const answers = runtime().tiers.map((tier) => {
        configure({ tier });
        const mixed = swizzle(where(compare(x, '<', y), x, y), pattern, { lanes: 3 });
        return hex(filter(mixed, compare(mixed, '>=', bound)));
      });
      expect(new Set(answers).size).toBe(1);
    },
  );
});

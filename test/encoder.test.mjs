// What the x86 encoder meant to write, against what objdump reads in its bytes.

import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import lanewise, { vectorize } from 'lanewise';
import { expect, test } from 'vitest';
import { addon } from './support/addon.mjs';
import { TARGETS } from './support/allocation.mjs';
import { ROOT } from './support/expect.mjs';
import { encode, formOf, randomRegions } from './support/programs.mjs';
import { Random } from './support/random.mjs';
import { checkBigints } from './sweep/bigints.mjs';
import { checkIntegers } from './sweep/integers.mjs';
import { checkProducts, checkUnevenLoops } from './sweep/matrices.mjs';
import { cases } from './sweep/sweep.mjs';

const GENERAL = ['ax', 'cx', 'dx', 'bx', 'sp', 'bp', 'si', 'di'];
const LENGTHS = { x: 16, y: 32, z: 64 };
const RELATIONS = { eq: 0, lt: 1, le: 2, neq: 4, nlt: 5, nle: 6, nge: 9, ngt: 10, ge: 13, gt: 14 };

/** One name for both of an instruction's forms. */
const unaliased = (name) => name.replace('vrndscale', 'vround').replace(/^(vp(?:andn?|or|xor))[dq]$/, '$1');

function operandOf(text) {
  const bare = text.replace(/^\w+ PTR /, '');
  if (/^[xyz]mm/.test(bare)) return `v${bare.slice(3)}`;
  const [, base, index, scale] = bare.match(/^\[(\w+)\+(\wmm\d+)\*(\d)\]$/) ?? [];
  if (index) return `[${operandOf(base)}+${operandOf(index)}*${scale}]`;
  if (bare[0] === '[') return `[${operandOf(bare.match(/\w+/)[0])}+${Number(bare.match(/\+(\w+)/)?.[1] ?? 0)}]`;
  if (bare.startsWith('0x')) return `${BigInt.asIntN(32, BigInt(bare))}`;
  const general = GENERAL.indexOf(bare === 'cl' || bare === 'cx' ? 'cx' : bare.slice(1));
  return general >= 0 ? `r${general}` : bare.replace(/d$/, '');
}

/** A line of objdump's, as the listing would have it. */
function inOurWords(line) {
  const [, spelled, rest] = line.match(/^(\S+)\s*(.*)$/);
  if (spelled[0] === 'j' || (spelled === 'call' && rest.startsWith('0x'))) return spelled;
  const [, stem, relation, suffix] = spelled.match(/^(vp?cmp)(n?\w\w)(p[sd]|ud|(?<=le|neq)[bwdq])$/) ?? [];
  const name = relation ? stem + suffix : unaliased(spelled);
  const operands = rest
    .replace('{z}', '')
    .split(/[,{]/)
    .filter(Boolean)
    .map((each) => operandOf(each.replace('}', '')));
  const widest = Math.max(
    0,
    ...Array.from(rest.matchAll(/\b([xyz])mm/gi), ([, letter]) => LENGTHS[letter.toLowerCase()]),
  );
  const head = `${name}${rest.includes('{z}') ? '{z}' : ''}${widest > 0 ? `/${widest}` : ''}`;
  return [head, ...operands, ...(relation ? [RELATIONS[relation]] : [])].join(' ');
}

/** For an instruction on masks alone, the length is only part of its opcode. */
const tidied = (line) => line.replace(/^\w+/, unaliased).replace(/^(k\w+)\/\d+/, '$1');

/** The words of many programs: those of the sweep, some with regions, and a few that chance seldom gives. */
function manyPrograms() {
  const [random, programs, { prepare }] = [new Random(23), [], addon];
  addon.prepare = (words) => prepare(programs[programs.push(words) - 1]);
  for (let round = 0; round < 600; round++) {
    const name = random.pick(['vectorize', 'vectorize', 'vectorize', 'indexed', 'convert', 'mean']);
    const {
      args,
      options,
      call = lanewise[name],
    } = cases[name].trial(random, random.pick(cases[name].types), name === 'indexed' ? 70 : 1);
    call(...args, options);
  }
  checkIntegers(150);
  checkBigints(40);
  checkProducts(20);
  checkUnevenLoops(10);
  const [floats, integers] = [Float32Array.of(1), Int32Array.of(1)];
  vectorize('(a, b) => a * b', { type: 'uint8clamped' })(floats, floats);
  vectorize('(a, b) => [a / 10, (a & 4095) / 255, a << b, a >> b, a >>> b]', { type: 'float32' })(integers, integers);
  vectorize('(a, b) => a >= b && a !== 7n && b < 9n')(BigInt64Array.of(1n), BigInt64Array.of(1n));
  vectorize('(a, b) => a >= b && b < 9')(integers, integers);
  vectorize('(a, s) => [a << s, a >> s, (a & 255) >> s]', { type: 'int16' })(new Int16Array(2000), 3);
  lanewise.indexed('(i, a, table) => table[a[i]]')(2000, new Uint8Array(2000), new Float64Array(256));
  const bytes = new Int8Array(64);
  vectorize('(a, b) => a - b', { type: 'int8', saturate: true })(bytes, bytes);
  vectorize('(a, b) => a * b').sum(bytes, bytes);
  for (const type of ['int8', 'uint16']) lanewise.convert(integers, type, { saturate: true });
  lanewise.convert(Uint16Array.of(1), 'float32', { from: 'float16' });
  addon.prepare = prepare;
  // The interpreter stores these, and so takes the mask as lanes.
  const twice = formOf({ outputs: [0], inputs: [0] }, (op) => [
    op('loadBits', 'm32', 0),
    op('storeBits', 'm32', 0, 0),
    op('storeBits', 'm32', 0, 0),
  ]);
  const twiceOfBytes = formOf({ outputs: [0], inputs: [1] }, (op) => [
    op('load', 'i8', 0, 0, 0),
    op('less', 'i8', 0, 0),
    op('storeBits', 'm8', 1, 0),
    op('storeBits', 'm8', 1, 0),
  ]);
  return [
    ...programs,
    encode(twice),
    encode(twiceOfBytes),
    ...random.list(15, () => encode(randomRegions(random).form)),
  ];
}

test('objdump reads each instruction as the encoder lists it', () => {
  const [programs, seen] = [manyPrograms(), new Set()];
  for (const target of TARGETS) {
    const inspected = programs
      .map((words) =>
        addon
          .inspect(addon.prepare(words), ...target)
          .trim()
          .split('\n'),
      )
      .filter(([lap]) => lap);
    const file = `${ROOT}build/encoder.bin`;
    writeFileSync(file, Buffer.from(inspected.map(([, code]) => code).join(''), 'hex'));
    const flags = ['-D', '-b', 'binary', '-m', 'i386:x86-64', '-M', 'intel', '--no-show-raw-insn', '--no-addresses'];
    const text = execFileSync('objdump', [...flags, file], { encoding: 'utf8', maxBuffer: 2 ** 28 });
    const theirs = Array.from(text.matchAll(/^\t(?:\{evex\} )?(.*?) *$/gm), ([, line]) => line);
    const ours = inspected.flatMap((lines) => lines.slice(2).flatMap((line) => line.match(/^.*(?=\t)/) ?? []));
    const wrong = ours.findIndex((line, i) => tidied(line) !== inOurWords(theirs[i]));
    expect([ours[wrong], theirs[wrong], ours.length]).toEqual([undefined, undefined, theirs.length]);
    for (const line of ours) seen.add(line.match(/^\w+/)[0]);
  }

  // So that no encoding escapes the comparison.
  const sources = ['contract/operations.def', ...readdirSync(`${ROOT}native/x86`).map((file) => `x86/${file}`)];
  const spelled = sources.flatMap(
    (file) => readFileSync(`${ROOT}native/${file}`, 'utf8').match(/(?<=")[vk][a-z0-9]+(?=")/g) ?? [],
  );
  const unseen = spelled.filter((name) => ![...seen].some((each) => each.startsWith(name)));
  expect(spelled.length).toBeGreaterThan(60);
  expect(unseen).toEqual([]);
});

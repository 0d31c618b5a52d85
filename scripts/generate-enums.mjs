// Writes native/enums.h and the table of operations as TypeScript. With --check it fails instead if that would change a file.

import { readFileSync, writeFileSync } from 'node:fs';

const NOTICE = '// Generated from native/enums.h by `npm run generate`, where their meanings are.\n';
const source = readFileSync('native/enums.h', 'utf8').replace(/\/\/.*/g, '');

let [values, types] = [NOTICE, readFileSync('binding.d.ts', 'utf8').split(NOTICE)[0] + NOTICE];
values += '\n';
for (const [, name, value] of source.matchAll(/constexpr size_t k(\w+) = (\w+);/g))
  values += `export const ${name.replace(/\B[A-Z]/g, '_$&').toUpperCase()} = ${value};\n`;
for (const [, name, body] of source.matchAll(/enum class (\w+) : \w+ \{(.*?)\}/gs)) {
  const members = body.match(/\bk\w+/g).map((member) => member[1].toLowerCase() + member.slice(2));
  values += `\nexport const ${name} = {\n${members.map((member, i) => `  ${member}: ${i},\n`).join('')}} as const;\n`;
  values += `export type ${name} = (typeof ${name})[keyof typeof ${name}];\n`;
  if (types.includes(`: ${name},`)) types += `type ${name} = ${[...members.keys()].join(' | ')};\n`;
}

const rows = readFileSync('native/contract/operations.def', 'utf8').matchAll(
  /^OPERATION\((\w+), "(.*?)", .*?, k(\w+), (\d+),/gm,
);
const lowered = (name) => name[0].toLowerCase() + name.slice(1);
const lines = Array.from(
  rows,
  ([, name, signature, role, weight], opcode) =>
    `  ${lowered(name)}: { opcode: ${opcode}, signature: '${signature}', role: '${lowered(role)}', weight: ${weight} },\n`,
);
const operations = `${NOTICE.replace('enums.h', 'contract/operations.def')}\nexport const OPERATIONS = {\n${lines.join('')}} as const;\n`;

const files = { 'lib/host/enums.ts': values, 'lib/host/operations.ts': operations, 'binding.d.ts': types };
for (const [path, text] of Object.entries(files)) {
  if (!process.argv.includes('--check')) writeFileSync(path, text);
  else if (readFileSync(path, 'utf8') !== text) throw new Error(`${path} is out of date: run npm run generate`);
}

// Keeps what the hook has made of a package's files, in node_modules/.cache/lanewise. Transforming a large package takes a second.
// Its garbage also makes V8 grow the young generation for good, which slows a small program that allocates much by up to a fifth.
//
// Each file has one entry: a digest, and then its new text. The digest covers that text and all that it was made from, so
// an entry that is stale or damaged is just made again.

import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileOf } from './choice';

const DIGEST_LENGTH = 64;

function digestOf(...parts: readonly (string | Buffer)[]): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(`${part.length} `).update(part);
  return hash.digest('hex');
}

let ownDigest: string | undefined;

/** Of the transform and of the run-time side, whose path is written into each file. */
function digestOfLanewise(): string {
  const names = readdirSync(__dirname).filter((name) => name.endsWith('.js'));
  const paths = [...names.map((name) => join(__dirname, name)), fileOf('index')];
  return digestOf(__dirname, ...paths.map((path) => readFileSync(path)));
}

/** Other processes and threads may be reading the entry, or writing it too. */
function replace(path: string, text: string): void {
  const draft = `${path}.${randomUUID()}`;
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(draft, text);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** The folder may be missing, read-only or full, and the program must not notice. */
function unlessItFails<Result>(act: () => Result): Result | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}

/** What `transform` gives, or gave for the same file with the same `inputs`. `packages` is the node_modules that has the file. */
export function cached(packages: string, filename: string, inputs: readonly string[], transform: () => string): string {
  ownDigest ??= digestOfLanewise();
  const path = join(packages, '.cache/lanewise', digestOf(filename));
  const key = digestOf(ownDigest, filename, ...inputs);
  const entry = unlessItFails(() => readFileSync(path, 'utf8')) ?? '';
  const kept = entry.slice(DIGEST_LENGTH);
  if (entry.startsWith(digestOf(key, kept))) return kept;
  const text = transform();
  unlessItFails(() => replace(path, digestOf(key, text) + text));
  return text;
}

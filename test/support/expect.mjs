import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** What `act` throws, in a form to match against. */
export function thrownBy(act) {
  try {
    act();
  } catch ({ name, code, message }) {
    return `${name} ${code} ${message}`;
  }
  return 'nothing was thrown';
}

export const typeError = (message) => `TypeError ERR_INVALID_ARG_TYPE ${message}`;
export const rangeError = (message) => `RangeError ERR_OUT_OF_RANGE ${message}`;

/** Runs Node in the project's root. */
export function node(args, env = {}) {
  const options = { cwd: ROOT, env: { ...process.env, ...env }, encoding: 'utf8', timeout: 110_000 };
  const { status, signal, stdout, stderr } = spawnSync(process.execPath, args, options);
  return { status, signal, stdout: stdout.trim(), stderr };
}

import * as tf from '@tensorflow/tfjs-core';
import 'lanewise/tfjs';
import 'lanewise/tfjs-wasm';
import { sideOf } from '../timing';
import type { Contests, Entrant } from './contest';
import { MODELS, type Model } from './models';

const BACKENDS = { ours: 'lanewise-wasm', "'wasm'": 'wasm', "'lanewise'": 'lanewise', "'cpu'": 'cpu' };

/** Each backend has its own copy of the weights, so that no transfer is timed. */
export async function entrantOn(backend: string, model: Model): Promise<Entrant> {
  await tf.setBackend(backend);
  const run = model();
  const timed = sideOf(() => tf.tidy(run).dispose());
  return {
    side: (repeats) => tf.setBackend(backend).then(() => timed(repeats)),
    answer: () => tf.setBackend(backend).then(() => tf.tidy(run).data()),
  };
}

export async function tfjsContests(): Promise<Contests> {
  tf.enableProdMode();
  const contests: Contests = {};
  for (const [job, model] of Object.entries(MODELS)) {
    contests[job] = {};
    for (const [name, backend] of Object.entries(BACKENDS)) contests[job][name] = await entrantOn(backend, model);
  }
  return contests;
}

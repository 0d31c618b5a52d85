// An AudioWorklet has neither `atob` nor `TextEncoder`.

import { vectorize } from 'lanewise';

const clip = vectorize((sample) => Math.min(4 * sample, 1));

registerProcessor(
  'clip',
  class extends AudioWorkletProcessor {
    process([[samples]], [[out]]) {
      clip(samples, { out });
      return true;
    }
  },
);

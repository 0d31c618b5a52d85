import { setTestEnvs } from '@tensorflow/tfjs-core/dist/jasmine_util';

// Nearly all of the specs' tensors are so small that the host's kernels would get them.
const flags = { LANEWISE_AT_EVERY_SIZE: true };
setTestEnvs([{ name: 'under test', backendName: process.env.BACKEND, isDataSync: true, flags }]);

import { setTestEnvs } from '@tensorflow/tfjs-core/dist/jasmine_util';

setTestEnvs([{ name: 'under test', backendName: process.env.BACKEND, isDataSync: true }]);

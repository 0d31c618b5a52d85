import { report } from './checks.js';

report().then(postMessage, reportError);

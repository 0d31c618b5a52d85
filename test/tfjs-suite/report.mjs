// Runs a bundle of specs under Jasmine, and prints their results as one line of JSON.

import Jasmine from 'jasmine';

const jasmine = new Jasmine();
const results = [];
jasmine.exitOnCompletion = false;
jasmine.loadConfig({ random: false, jsLoader: 'require' });
jasmine.clearReporters();
jasmine.addReporter({
  specDone: ({ fullName, status, failedExpectations }) =>
    results.push({ name: fullName, status, message: failedExpectations[0]?.message }),
});
// Some specs draw unseeded numbers, and both backends must get the same ones.
let state = 1;
Math.random = () => {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
};
await jasmine.execute([process.argv[2]]);
console.log(`\n${JSON.stringify(results)}`);

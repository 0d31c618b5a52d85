// In a project whose lanewise has a broken binary: checks the error, and prints the command that it advises.

const assert = require('node:assert/strict');
const { createRequire } = require('node:module');

assert.throws(
  () => createRequire(`${process.cwd()}/`)('lanewise'),
  ({ code, cause, message }) => {
    console.log(message.match(/npx .*/)[0]);
    return code === 'ERR_LANEWISE_LOAD_FAILED' && cause.code === 'ERR_DLOPEN_FAILED';
  },
);

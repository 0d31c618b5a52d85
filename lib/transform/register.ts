// `lanewise/register`, for `node --import`.

import Module from 'node:module';
import { pathToFileURL } from 'node:url';
import { marked, markedOutput } from './hooks';

type Load = (url: string, context: unknown) => Module.LoadFnOutput;
type Compile = (code: string, filename: string, format?: string) => unknown;

const { registerHooks, prototype } = Module as unknown as {
  registerHooks?(hooks: { load(url: string, context: unknown, next: Load): Module.LoadFnOutput }): void;
  prototype: { _compile: Compile };
};

if (registerHooks) registerHooks({ load: (url, context, next) => markedOutput(url, next(url, context)) });
else Module.register(pathToFileURL(require.resolve('./hooks')));

// The older hooks never see CommonJS, and no hook sees what a loader such as tsx makes of it. All of that is compiled here.
const compile = prototype._compile;
prototype._compile = function (code, filename, ...rest) {
  return compile.call(this, marked(code, filename, rest[0] === 'module'), filename, ...rest);
};

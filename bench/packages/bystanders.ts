// Calls in which lanes have nothing to do: objects, strings and short loops. They show what marking a package costs.

import { readFileSync } from 'node:fs';
import type { Call } from './call';

const recordsOf = (count: number): { id: number; name: string; age: number; tags: string[] }[] =>
  Array.from({ length: count }, (_, id) => ({
    id,
    name: `name ${(id * 7919) % 503}`,
    age: (id * 31) % 80,
    tags: [`a${id % 7}`, `b${id % 3}`],
  }));

export const BYSTANDERS: Record<string, Call> = {
  semver: {
    name: 'sort and satisfies',
    include: 'semver',
    workOf({ default: { sort, satisfies } }, side) {
      const versions = Array.from({ length: side / 2 }, (_, i) => `${i % 9}.${i % 13}.${i % 5}`);
      return { call: () => sort(versions.filter((each) => satisfies(each, '^3.1.0 || >=5'))) };
    },
  },
  'three-scene': {
    name: 'updateMatrixWorld',
    entry: 'three',
    include: 'three',
    workOf({ Object3D }, side) {
      const nodes = Array.from({ length: 4 * side }, (_, i) => new Object3D().translateX(i).rotateY(i));
      for (let i = 1; i < nodes.length; i++) nodes[(i - 1) >> 2].add(nodes[i]);
      return {
        call() {
          nodes[0].updateMatrixWorld();
          return nodes[nodes.length - 1].matrixWorld.elements;
        },
      };
    },
  },
  acorn: {
    name: 'parse',
    include: 'acorn',
    workOf({ parse }) {
      const text = readFileSync(require.resolve('magic-string'), 'utf8');
      return { call: () => parse(text, { ecmaVersion: 'latest' }).body.map(({ end }: { end: number }) => end) };
    },
  },
  postcss: {
    name: 'parse and print',
    include: 'postcss',
    workOf({ parse }, side) {
      const rules = Array.from({ length: side }, (_, i) => `.item-${i} > a:hover { color: red; margin: ${i}px 0 }`);
      const text = rules.join('\n');
      return { call: () => parse(text).toString() };
    },
  },
  lodash: {
    name: 'cloneDeep, sortBy and uniq',
    include: 'lodash',
    workOf({ default: { cloneDeep, flatMap, sortBy, uniq } }, side) {
      const records = recordsOf(side);
      return { call: () => uniq(flatMap(sortBy(cloneDeep(records), 'age'), 'tags')) };
    },
  },
  handlebars: {
    name: 'a list',
    include: 'handlebars',
    workOf({ default: { compile } }, side) {
      const records = recordsOf(side / 2);
      const render = compile(
        '{{#each this}}<li>{{name}} {{#if age}}{{age}}{{/if}} {{#each tags}}{{this}},{{/each}}{{/each}}',
      );
      return { call: () => render(records) };
    },
  },
  immutable: {
    name: 'a Map and a List',
    include: 'immutable',
    workOf(immutable, side) {
      const records = recordsOf(2 * side);
      return {
        call() {
          const ages = records.reduce((map, { id, age }) => map.set(`key ${id}`, age), immutable.Map());
          return immutable.List(ages.values()).map(Math.sqrt).last();
        },
      };
    },
  },
};

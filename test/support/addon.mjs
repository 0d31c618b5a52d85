import { createRequire } from 'node:module';

/** The raw addon that the package itself uses. */
export const { addon } = createRequire(import.meta.url)('../../dist/host/addon.js');
export const { settings } = createRequire(import.meta.url)('../../dist/host/settings.js');

/** Which kernels `act` calls, how many, and on how many items in all. */
export function workOf(act) {
  const [work, original] = [{ calls: 0, items: 0, names: [] }, { ...addon }];
  for (const [name, kernel] of Object.entries(original)) {
    if (typeof kernel !== 'function') continue;
    addon[name] = (items, ...args) => {
      work.calls++;
      work.names.push(name);
      if (typeof items === 'number') work.items += items;
      return kernel(items, ...args);
    };
  }
  try {
    act();
  } finally {
    Object.assign(addon, original);
  }
  return work;
}

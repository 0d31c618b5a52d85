import { join } from 'node:path';
import bindings from 'bindings';
import type { Addon } from '../binding';

export const addon: Addon = {
  ...bindings({
    bindings: 'lanewise.node',
    module_root: join(__dirname, '..'),
    try: [['module_root', 'build', 'Release', 'bindings']],
  }),
};

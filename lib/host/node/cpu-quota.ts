// A container's share of the CPUs, which `os.availableParallelism()` ignores on Node 20.

import { readFileSync } from 'node:fs';
import { posix } from 'node:path';

/** Most of these files exist on no given system. */
function textOf(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

function quotaOf(folder: string, isVersion2: boolean): number {
  const [quota, period] = isVersion2
    ? textOf(`${folder}/cpu.max`).split(' ')
    : [textOf(`${folder}/cpu.cfs_quota_us`), textOf(`${folder}/cpu.cfs_period_us`)];
  const cpus = Number(quota) / Number(period);
  return cpus > 0 ? cpus : Infinity;
}

/** The CPUs' worth of time that this process may use: the tightest limit of its cgroup and those above it. */
export function cpuQuota(root = ''): number {
  let least = Infinity;
  for (const [, controllers, path] of textOf(`${root}/proc/self/cgroup`).matchAll(/^\d+:([^:]*):(\/.*)$/gm)) {
    if (controllers !== '' && !controllers.split(',').includes('cpu')) continue;
    // CentOS 7 lists the controllers as `cpuacct,cpu`, but mounts them as `cpu,cpuacct`.
    for (const mount of new Set([controllers, controllers.split(',').sort().join()])) {
      for (let group = path, below = ''; group !== below; below = group, group = posix.dirname(group))
        least = Math.min(least, quotaOf(`${root}/sys/fs/cgroup/${mount}${group}`, controllers === ''));
    }
  }
  return least;
}

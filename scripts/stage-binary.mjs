// An install from git keeps only what would be packed, so the binary just built goes where a release's would be.

import { cpSync } from 'node:fs';

cpSync('build/Release/lanewise.node', `prebuilds/${process.platform}-${process.arch}/lanewise.node`, { force: false });

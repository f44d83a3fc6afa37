import { existsSync } from 'node:fs';
import { enableCompileCache } from 'node:module';
import { homePaths } from '../host/config/paths.ts';

// It would turn any Electron app that we start, such as the user's browser, into Node.
delete process.env.ELECTRON_RUN_AS_NODE;

const { home, compileCache } = homePaths(process.env);
// The cache would create a new home, and one that everybody can read.
if (existsSync(home)) enableCompileCache(compileCache);
void import('./program.ts').then(({ main }) => main(process.argv.slice(2)));

// smoke.ts COMMAND [EXECUTABLE]: checks an installed Tooldeck on any system, in the terminal and in the window.
// The window needs EXECUTABLE only on Windows, where the command is a batch file.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { spawnSync } from 'cross-spawn';
import { askHost, openApp } from '../support/app.ts';
import { composer, expect } from '../window/support.ts';

const [command, executablePath = command] = process.argv.slice(2);
const home = mkdtempSync(join(tmpdir(), 'tooldeck-'));
const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined, TOOLDECK_HOME: home, TOOLDECK_DETECT: '0' };

const call = spawnSync(command, ['call', 'basics:calculate', '{"expression":"6*7"}'], { env, encoding: 'utf8' });
assert.match(call.stdout ?? '', /42/, call.error ?? call.stderr);

const { page, quit } = await openApp({ env }, { executablePath, args: [] });
await expect(composer(page)).toBeVisible();
assert.ok((await askHost(page, 'app.snapshot')).ok);
await quit();
rmSync(home, { recursive: true, maxRetries: 5 });
console.log('The command and the window work.');

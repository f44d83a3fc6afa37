import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { openApp } from '../support/app.ts';
import { hostPidOf, startCli } from '../support/cli.ts';
import { startHost } from '../support/host.ts';
import { createVenv, hasPython, PYTHON_SETUP_MS, pythonEnvironment } from '../support/python.ts';
import { processesOf } from '../support/servers.ts';
import { fakeRegistry, SERVE, SERVE_PY, userWith } from './support.ts';

// Each ignores SIGTERM and the end of its input, and leaves a file once it does.
const STUBBORN_JS = `#!/usr/bin/env node
process.on('SIGTERM', () => {}); setInterval(() => {}, 1000);
require('fs').writeFileSync('node-runs', ''); ${SERVE}`;
const STUBBORN_PY = `import signal, time
signal.signal(signal.SIGTERM, signal.SIG_IGN); open('python-runs', 'w').close()${SERVE_PY}time.sleep(600)`;

describe.skipIf(!hasPython)('no process is left behind npx and uv run', () => {
  beforeAll(pythonEnvironment, PYTHON_SETUP_MS);

  async function prepare() {
    const registry = await fakeRegistry({ stubborn: { 'cli.js': STUBBORN_JS } });
    const user = userWith({ 's.py': STUBBORN_PY }, { registry });
    await createVenv(user.app, { empty: true });
    const shared = { cwd: user.app, start: 'eager' };
    const servers = {
      npx: { command: 'npx', args: ['-y', 'stubborn'], ...shared },
      uv: { command: (await pythonEnvironment()).uv, args: ['run', 's.py'], ...shared },
    };
    user.writeServers(servers);
    return {
      user,
      servers,
      async untilBothRun() {
        await expect
          .poll(() => ['node-runs', 'python-runs'].every((file) => existsSync(join(user.app, file))))
          .toBe(true);
        expect(processesOf(user).join('\n')).toMatch(
          /^(?=.*npm exec)(?=.*\.bin\/stubborn)(?=.*uv run)(?=.*python3? s\.py)/s,
        );
      },
      untilNoneRuns: () => expect.poll(() => processesOf(user)).toEqual([]),
    };
  }

  test('after a stop', async () => {
    const { user, untilBothRun, untilNoneRuns } = await prepare();
    const host = startHost(user);
    host.activate();
    await untilBothRun();
    for (const name of ['npx', 'uv']) await host.request('servers.switch', { name, disabled: true });
    await untilNoneRuns();
  });

  test.each([
    ['launcher', ({ pid }) => pid],
    ['host', hostPidOf],
  ])("after kill -9 of a terminal command's %s", async (_name, pidOf) => {
    const { user, servers, untilBothRun, untilNoneRuns } = await prepare();
    // The server that never answers keeps the command running.
    user.writeServers({ ...servers, silent: { command: 'sleep', args: ['600'] } });
    const { child } = startCli(user, ['servers', '--check']);
    await untilBothRun();
    process.kill(pidOf(child), 'SIGKILL');
    await untilNoneRuns();
  });

  test.each([
    ['quit', ({ quit }) => quit()],
    ['kill -9', async ({ app }) => process.kill(await app.evaluate(() => process.pid), 'SIGKILL')],
  ])('after %s of the app', async (_name, end) => {
    const { user, untilBothRun, untilNoneRuns } = await prepare();
    const opened = await openApp(user);
    onTestFinished(() => opened.quit());
    await untilBothRun();
    await end(opened);
    await untilNoneRuns();
  });
});

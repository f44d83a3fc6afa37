import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import which from 'which';
import { tempFolder } from '../support/home.ts';
import { createVenv, hasPython, PYTHON_SETUP_MS, pythonEnvironment } from '../support/python.ts';
import { check, freePort, portOf, SERVE_PY, userWith, writeFiles } from './support.ts';

const IMPORTS = {
  mcp: 'from mcp.server.fastmcp import FastMCP',
  fastmcp: 'from fastmcp import FastMCP',
};

// Otherwise fastmcp asks the package index for its latest version.
const OFFLINE = { FASTMCP_CHECK_FOR_UPDATES: 'off' };

describe.skipIf(!hasPython)('Python', () => {
  let real;
  beforeAll(async () => {
    real = await pythonEnvironment();
  }, PYTHON_SETUP_MS);

  /** A user whose `python3` has no packages and who has no `python`. Like a system's, it is in no virtual environment. */
  function pythonUser(files, { uv = false } = {}) {
    const bin = tempFolder();
    writeFiles(bin, { python3: `#!/bin/sh\nexec '${real.python}' -S "$@"\n` });
    symlinkSync(which.sync('node'), join(bin, 'node'));
    if (uv) {
      for (const name of ['uv', 'uvx']) symlinkSync(join(real.bin, name), join(bin, name));
      for (const name of ['dirname', 'realpath']) symlinkSync(`/usr/bin/${name}`, join(bin, name));
    }
    return userWith(files, { env: { PATH: bin } });
  }
  const run = (code, entry = {}) =>
    check(pythonUser({ 's.py': code }), { command: 'python3', args: ['s.py'], ...entry });

  function addWheel(user, name, version, files) {
    const folder = tempFolder();
    const info = `${name}-${version}.dist-info`;
    writeFiles(folder, {
      ...files,
      [`${info}/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: ${version}\n`,
      [`${info}/WHEEL`]: 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
      [`${info}/RECORD`]: '',
    });
    const wheel = join(user.wheels, `${name}-${version}-py3-none-any.whl`);
    const tops = new Set([info, ...Object.keys(files).map((file) => file.split('/')[0])]);
    execFileSync(real.python, ['-m', 'zipfile', '-c', wheel, ...tops], { cwd: folder });
  }

  test.each([
    ['a syntax error', 'x = 1\ndef f(:', /s\.py has a syntax error on line 2/],
    ['bad indentation', 'if 1:\nx', /syntax error on line 2: expected an indented block/],
    ['a runtime that is too old', 'from typing import FromTheFuture', /newer Python.*FromTheFuture/],
    ['a lack of memory', 'bytearray(2 ** 62)', /out of memory/],
    [
      'a usage message',
      'import argparse; p = argparse.ArgumentParser(); p.add_argument("ROOT_DIR"); p.parse_args()',
      /other arguments.*required: ROOT_DIR/,
    ],
    ['a script that never serves', 'x = 1', /code 0 without speaking MCP/],
    [
      'an unknown failure',
      'raise ValueError("the moon is full")',
      /^The server exited with code 1: ValueError: the moon is full$/,
    ],
  ])('names %s', async (_name, code, cause) => {
    expect(await run(code)).toMatchObject({ status: 'failed', cause: expect.stringMatching(cause) });
  });

  test('names a missing variable, from os.environ or from settings', async () => {
    expect((await run('import os; os.environ["MY_KEY"]')).needs).toEqual(['MY_KEY']);
    const settings =
      'from pydantic_settings import BaseSettings\nclass Settings(BaseSettings):\n  api_key: str\n  db_url: str\nSettings()';
    expect((await run(settings, { command: real.python })).needs).toEqual(['API_KEY', 'DB_URL']);
  });

  test('names a port in use', async () => {
    const port = await portOf(createServer());
    const code = `import asyncio; asyncio.run(asyncio.start_server(print, '127.0.0.1', ${port}))`;
    expect((await run(code)).cause).toBe(`Port ${port} is already in use.`);
  });

  test.each([
    [
      'python when only python3 exists',
      { 's.py': SERVE_PY },
      { command: 'python', args: ['s.py'] },
      /"python" was not found/,
    ],
    ['a script as the command', { 's.py': SERVE_PY }, { command: './s.py' }, /no "#!" line/],
    ['node as the interpreter', { 's.py': SERVE_PY }, { command: 'node', args: ['s.py'] }, /node cannot run s\.py/],
    [
      "an import of the project's own package",
      { 'own/__init__.py': '', 'own/s.py': `import own${SERVE_PY}` },
      { command: 'python3', args: ['own/s.py'] },
      /does not look for the module "own"/,
    ],
  ])('the button repairs %s', async (_name, files, entry, cause) => {
    const found = await check(pythonUser(files), entry);
    expect(found.cause).toMatch(cause);
    await found.expectFixWorks();
  });

  test('the button switches to the .venv beside the project', async () => {
    const user = pythonUser({ 'src/s.py': `import anyio${SERVE_PY}` });
    const command = await createVenv(user.app);
    const found = await check(user, { command: 'python3', args: ['src/s.py'] });
    expect([found.cause, found.fix.patch]).toEqual(['The Python module "anyio" is not installed.', { command }]);
    await found.expectFixWorks();
  });

  test.each([
    ['pip', {}, 'pyyaml'],
    ['uv', { 'requirements.txt': 'pyyaml' }, 'requirements.txt'],
  ])('the button installs a missing module into a new .venv with %s', async (installer, files, wanted) => {
    const user = pythonUser({ ...files, 's.py': `import yaml${SERVE_PY}` }, { uv: installer === 'uv' });
    addWheel(user, 'pyyaml', '1.0', { 'yaml.py': '' });
    const found = await check(user, { command: 'python3', args: ['s.py'] });
    expect(found.fix.setup.at(-1).args.at(-1)).toBe(wanted);
    await found.expectFixWorks();
  });

  test('an install into an environment that has no pip says so', async () => {
    const user = pythonUser({ 's.py': 'import yaml' });
    const found = await check(user, { command: await createVenv(user.app, { empty: true }), args: ['s.py'] });
    await expect(found.apply()).rejects.toThrow('no package installer');
  });

  test.each(['a virtual environment', 'uv run'])('the button goes back to mcp 1 in %s', async (place) => {
    const user = pythonUser({ 's.py': `import mcp.server.fastmcp${SERVE_PY}` }, { uv: true });
    const shared = { 'mcp/__init__.py': '', 'mcp/server/__init__.py': '' };
    addWheel(user, 'mcp', '1.0', { ...shared, 'mcp/server/fastmcp.py': '' });
    addWheel(user, 'mcp', '2.0', shared);
    const python = await createVenv(user.app, { empty: true });
    execFileSync(real.uv, ['pip', 'install', '-q', 'mcp'], { cwd: user.app, env: user.env });
    const found = await check(
      user,
      place === 'uv run' ? { command: 'uv', args: ['run', 's.py'] } : { command: python, args: ['s.py'] },
    );
    expect([found.cause, found.fix.text]).toEqual([
      expect.stringContaining('version 2'),
      expect.stringContaining('mcp<2'),
    ]);
    await found.expectFixWorks();
  });

  test.each(['--index-url=x', 'a b', 'a;b', '../a', 'src'])('never installs %j', async (name) => {
    const { fix } = await run(`raise ModuleNotFoundError("No module named '${name}'")`);
    expect(Object.keys(fix)).toEqual(['text']);
  });

  test.each([
    [{ command: 'uvx', args: ['no-such-package'] }, /package "no-such-package" does not exist/],
    [{ command: 'uv', args: ['run', '--python', '3.99', 's.py'] }, /newer Python.*3\.99/],
    [{ command: 'uv', args: ['run', 'gone.py'] }, /gone\.py does not exist/],
    [{ command: 'uv', args: ['run', '--directory', 'gone', 's.py'] }, /folder .*gone does not exist/],
  ])('with uv: %j', async (entry, cause) => {
    expect((await check(pythonUser({ 's.py': '' }, { uv: true }), entry)).cause).toMatch(cause);
  });

  test('names an externally managed Python', async () => {
    const user = userWith({
      'EXTERNALLY-MANAGED': '[externally-managed]',
      // Makes the real pip find the marker here, and not in the shared environment.
      's.py': `import runpy, sysconfig; path = sysconfig.get_path
sysconfig.get_path = lambda name, *a, **k: '.' if name == 'stdlib' else path(name, *a, **k)
runpy.run_module('pip', run_name='__main__')`,
    });
    const found = await check(user, { command: real.python, args: ['s.py', 'install', 'x'] });
    expect(found.cause).toContain('managed by the system');
  });

  describe.each(Object.keys(IMPORTS))('a real server on %s, in a virtual environment', (library) => {
    async function start(code) {
      const user = userWith({ 's.py': `${IMPORTS[library]}\n${code}` });
      return check(user, { command: await createVenv(user.app), args: ['s.py'], env: OFFLINE });
    }

    test('may print() in a tool', async () => {
      const { host } = await start(`
server = FastMCP('printer')
print('Starting')
@server.tool()
def say(text: str, end: str, times: int, flush: bool) -> str:
    for _ in range(times): print(text, end=end, flush=flush)
    return f'said {times}'
server.run()`);
      for (const flush of [false, true]) {
        for (const [text, end, times] of [
          ['{"half": ', '', 1],
          ['a lot', '\n', 20_000],
          ['a lot é', '', 20_000],
          ['no line end', '', 1],
          ['a line', '\n', 1],
        ]) {
          expect(await host.call('s:say', { text, end, times, flush })).toBe(`said ${times}`);
        }
      }
      expect((await host.log('s')).slice(-10)).toEqual(expect.arrayContaining(['no line end', 'a line']));
    });

    const [transport, path] = library === 'mcp' ? ['sse', '/sse'] : ['http', '/mcp'];
    test(`is recognised when it listens on ${transport}`, async () => {
      const port = await freePort();
      const [made, ran] = library === 'mcp' ? [`, port=${port}`, ''] : ['', `, port=${port}`];
      const { fix } = await start(`FastMCP('web'${made}).run(transport='${transport}'${ran})`);
      expect(fix.patch.url).toBe(`http://127.0.0.1:${port}${path}`);
    });
  });
});

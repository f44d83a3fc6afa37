import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect } from 'vitest';
import { putFiles } from '../builtins/put-files.ts';
import { listen } from '../fakes/loopback.ts';
import { newUser, tempFolder } from '../support/home.ts';
import { startHost } from '../support/host.ts';
import { fixture } from '../support/servers.ts';

/** JavaScript that turns a script into a working server. */
export const SERVE = `process.argv.length = 2; import(${JSON.stringify(fixture('puppet.js'))});`;

/** The same for Python, with nothing but its standard library. */
export const SERVE_PY = `
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    results = {'initialize': {'protocolVersion': '2025-06-18', 'capabilities': {}}, 'tools/list': {'tools': []}}
    result = results.get(request['method'])
    answer = {'result': result} if result else {'error': {'code': -32601, 'message': 'Unknown'}}
    if 'id' in request: print(json.dumps({'jsonrpc': '2.0', 'id': request['id'], **answer}), flush=True)
`;

/** Files that start with `#!` are executable, unless a mode is given as `[text, mode]`. */
export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const [text, mode = text.startsWith('#!') ? 0o755 : 0o644] = [content].flat();
    putFiles(folder, { [name]: text }, { mode });
  }
}

/** A user with files in `~/app`, whose package managers reach only `registry` and `~/wheels`. */
export function userWith(files = {}, { env = {}, registry = undefined } = {}) {
  const user = newUser({ env });
  const app = join(user.folder, 'app');
  const wheels = join(user.folder, 'wheels');
  for (const folder of [app, wheels]) mkdirSync(folder);
  writeFiles(app, files);
  writeFiles(user.folder, {
    '.npmrc': `${registry ? `registry=${registry}` : 'offline=true'}\naudit=false\nupdate-notifier=false\nfetch-retries=0\nnoproxy=127.0.0.1`,
    '.config/pip/pip.conf': `[global]\nno-index=true\ndisable-pip-version-check=true\nfind-links=${wheels}`,
    '.config/uv/uv.toml': `offline=true\nno-index=true\npython-downloads="never"\nfind-links=["${wheels}"]`,
    // A login shell may set a PATH of its own.
    '.profile': `PATH='${user.env.PATH}'`,
  });
  return { ...user, app, wheels };
}

/** Starts the server `s`, in `~/app` unless it is remote, and gives what became of it. */
export async function check(user, entry) {
  user.writeServers({ s: entry.url ? entry : { cwd: user.app, ...entry } });
  const host = startHost(user);
  const state = async () =>
    (await host.request('servers.list', { check: true })).find(({ name }) => name === 's').state;
  const { status, problem, needs } = await state();
  if (problem) expect(problem.cause).not.toContain('\n');
  const apply = () =>
    host.request('servers.applyFix', { name: 's', fix: JSON.parse(JSON.stringify(problem.fix)), setupId: 'fix' });
  return {
    host,
    status,
    needs,
    ...problem,
    state,
    apply,
    async expectFixWorks() {
      await apply();
      expect(await state()).toEqual({ status: 'ready', since: expect.any(Number) });
    },
  };
}

/** Gives the loopback port on which the server listens until the test ends. */
export const portOf = async (server) => (await listen(server)).port;

export async function freePort() {
  const { port, stop } = await listen(createServer());
  await stop();
  return port;
}

/** An npm registry with version 1.0.0 of each package, given as its files. A `cli.js` is its command. */
export async function fakeRegistry(packages = {}) {
  const server = createServer((request, response) => {
    const [, name, archive] = request.url.split('/');
    const files = packages[name];
    if (!files) return response.writeHead(404, { 'content-type': 'application/json' }).end('{"error":"Not found"}');
    const manifest = { name, version: '1.0.0', ...(files['cli.js'] && { bin: { [name]: 'cli.js' } }) };
    if (!archive) {
      const versions = { '1.0.0': { ...manifest, dist: { tarball: `${url}/${name}/package.tgz` } } };
      return response.end(JSON.stringify({ name, 'dist-tags': { latest: '1.0.0' }, versions }));
    }
    const folder = join(scratch, name);
    writeFiles(join(folder, 'package'), { ...files, 'package.json': JSON.stringify(manifest) });
    execFileSync('tar', ['czf', 'package.tgz', 'package'], { cwd: folder });
    response.end(readFileSync(join(folder, 'package.tgz')));
  });
  const scratch = tempFolder();
  const { origin: url } = await listen(server);
  return url;
}

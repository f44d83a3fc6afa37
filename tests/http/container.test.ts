import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import which from 'which';
import { parseAllDocuments } from 'yaml';
import { condaEnvironment, DOWNLOAD_MS } from '../support/cached.ts';
import { newUser } from '../support/home.ts';
import { apiClient } from '../support/serve.ts';
import { processesOf, puppet } from '../support/servers.ts';
import { repository } from '../support/shared.ts';

const read = (name) => readFileSync(join(repository, 'build/container', name), 'utf8');
const instruction = (name) => JSON.parse(new RegExp(`^${name} (.*)`, 'm').exec(read('Dockerfile'))[1]);
const deployment = parseAllDocuments(read('kubernetes.yaml'))
  .map((document) => document.toJS())
  .find(({ kind }) => kind === 'Deployment');
const [container] = deployment.spec.template.spec.containers;

test.skipIf(!which.sync('micromamba', { nothrow: true })).each([
  ["the image's command", instruction('CMD')],
  ["the Deployment's command", container.args],
])(
  '%s serves on plain Node 24 with only the built files, and exits cleanly on SIGTERM',
  { timeout: DOWNLOAD_MS },
  async (_name, args) => {
    const node = join(await condaEnvironment('node-24', ['nodejs=24']), 'bin');
    const user = newUser({
      servers: { a: puppet() },
      env: { PATH: `${node}:/usr/bin:/bin`, PORT: '0', TOOLDECK_TOKEN: 'test-token-image' },
    });
    const app = join(user.folder, 'app');
    cpSync(join(repository, 'out'), join(app, 'out'), { recursive: true });
    const [command, ...entry] = instruction('ENTRYPOINT').slice(2);
    const child = spawn(command, [...entry, ...args], { cwd: app, env: user.env, stdio: ['ignore', 'pipe', 'ignore'] });
    onTestFinished(() => void child.kill());
    const { port, hash } = new URL(String((await once(child.stdout, 'data'))[0]));
    expect(hash).toBe('');
    const server = apiClient(`http://localhost:${port}`, 'test-token-image');

    expect((await fetch(server.origin + container.livenessProbe.httpGet.path)).status).toBe(200);
    expect(await (await fetch(server.origin)).text()).toContain('Tooldeck');
    expect((await server.webhook('a:echo', { message: 'hi' })).data.text).toBe('hi');
    expect((await server.webhook('basics:time', { city: 'Oslo' })).success).toBe(true);

    child.kill('SIGTERM');
    expect(await once(child, 'exit')).toEqual([0, null]);
    await expect.poll(() => processesOf(user)).toEqual([]);
  },
);

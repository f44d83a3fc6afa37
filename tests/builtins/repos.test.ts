import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fakeForge } from '../fakes/forge.ts';
import { sendJson } from '../fakes/loopback.ts';
import { startHost } from '../support/host.ts';
import { processesOf } from '../support/servers.ts';
import { putFiles } from './put-files.ts';
import { startBuiltins, TINY_PNG } from './support.ts';

async function startForge(kind, { token = true } = {}) {
  const forge = await fakeForge(kind);
  const name = kind === 'github' ? 'acme/private' : 'acme/team/private';
  forge.commit(name, { 'README.md': 'old' }, 'v1');
  forge.commit(name, { 'README.md': 'new', 'src/a b#/é.json': '[1]', 'logo.png': TINY_PNG });
  const env = { ...forge.env, ...(token && forge.tokenEnv) };
  return { forge, name, repo: `${forge.url}/${name}`, ...startBuiltins({ env }) };
}

describe.each(['github', 'gitlab'])('%s', (kind) => {
  test('a private repository is listed and read with the token', async () => {
    const { repo, data, text, call, refusal } = await startForge(kind);
    const paths = async (args) => (await data('repos:tree', { repo, ...args })).entries.map(({ path }) => path);
    expect(await paths()).toEqual(['README.md', 'logo.png', 'src', 'src/a b#', 'src/a b#/é.json']);
    expect(await paths({ path: '/src/', recursive: false })).toEqual(['src/a b#']);
    expect(await paths({ ref: 'v1' })).toEqual(['README.md']);
    expect(await text('repos:read', { repo, path: 'src/a b#/é.json' })).toBe('[1]');
    expect(await text('repos:read', { repo, path: 'README.md', ref: 'v1' })).toBe('old');
    expect((await call('repos:read', { repo, path: 'logo.png' })).content[1].type).toBe('image');
    expect(await refusal('repos:read', { repo, path: 'src' })).toMatch(/is a folder|did not find src/);
    expect(await refusal('repos:tree', { repo, path: 'none' })).toMatch(/no folder|did not find none/);
    expect(await refusal('repos:read', { repo, path: '../other' })).toContain('cannot hold ".."');
  });

  test('without the token it says which one it needs, and a stored one works', async () => {
    const { forge, repo, host, refusal, text, workspace } = await startForge(kind, { token: false });
    const [tokenName] = Object.keys(forge.tokenEnv);
    expect(await refusal('repos:tree', { repo })).toContain(`set ${tokenName}`);
    expect(await refusal('repos:clone', { repo })).toContain(`set ${tokenName}`);
    await host.request('secrets.set', { owner: 'repos', values: { [tokenName]: 'expired-token' } });
    expect(await refusal('repos:clone', { repo })).toContain(`${tokenName} is valid`);
    expect(readdirSync(workspace)).toEqual([]);
    await host.request('secrets.set', { owner: 'repos', values: forge.tokenEnv });
    expect(await text('repos:read', { repo, path: 'README.md' })).toBe('new');
  });

  test('a long listing is whole, across pages, up to the limit', async () => {
    const { forge, name, repo, data } = await startForge(kind);
    const many = (folder, length) => Array.from({ length }, (_, index) => [`${folder}/${index}`, '']);
    forge.commit(name, Object.fromEntries([...many('some', 250), ...many('more', 800)]));
    expect(await data('repos:tree', { repo, path: 'some' })).toMatchObject({
      entries: { length: 250 },
      truncated: false,
    });
    expect(await data('repos:tree', { repo })).toMatchObject({ entries: { length: 1000 }, truncated: true });
  });

  test('the token does not follow a redirect to another host', async () => {
    const { forge, name, repo, refusal, text } = await startForge(kind);
    const other = await fakeForge(kind);
    other.commit(name, { 'README.md': 'elsewhere' });
    other.commit('acme/open', { 'README.md': 'moved' });
    forge.instead = ({ url }, response) =>
      response.writeHead(301, { location: other.url + url.pathname + url.search }).end();
    await refusal('repos:clone', { repo });
    await refusal('repos:tree', { repo });
    expect(await text('repos:read', { repo: `${forge.url}/acme/open`, path: 'README.md' })).toBe('moved');
    expect(other.requests.length).toBeGreaterThan(2);
    expect(other.requests.filter(({ headers }) => headers.authorization || headers['private-token'])).toEqual([]);
  });
});

test('a clone leaves the token in no argument, remote or file', async () => {
  const { forge, repo, user, workspace, data, refusal } = await startForge('github');
  putFiles(user.folder, { '.gitconfig': '[credential]\n\thelper = store\n' });
  const commands = [];
  forge.instead = () => void commands.push(...processesOf(user));
  expect(await data('repos:clone', { repo: 'acme/private' })).toEqual({ repo, path: 'private' });
  expect(readFileSync(join(workspace, 'private/README.md'), 'utf8')).toBe('new');
  expect(commands.join()).toContain('clone');
  expect(commands.join()).not.toContain(forge.token);
  expect(readFileSync(join(workspace, 'private/.git/config'), 'utf8')).not.toMatch(/token|credential|@/i);
  expect(existsSync(join(user.folder, '.git-credentials'))).toBe(false);
  expect(await refusal('repos:clone', { repo })).toContain('already exists');
});

test('a clone takes a ref, a folder and the history, and stays in the workspace', async () => {
  const { repo, workspace, data, refusal } = await startForge('gitlab');
  await data('repos:clone', { repo, ref: 'v1', folder: 'a/old' });
  expect(readFileSync(join(workspace, 'a/old/README.md'), 'utf8')).toBe('old');
  await data('repos:clone', { repo, history: true });
  expect(String(execFileSync('git', ['rev-list', '--count', 'HEAD'], { cwd: join(workspace, 'private') }))).toBe('2\n');
  expect(await refusal('repos:clone', { repo, folder: 'b', ref: '--help' })).toContain('no branch or tag named');
  expect(await refusal('repos:clone', { repo, folder: '../b' })).toContain('outside the workspace');
  expect(readdirSync(workspace)).toEqual(['a', 'private']);
});

test('quitting in the middle of a clone leaves no process and no folder', async () => {
  const { forge, repo, user, workspace, host, call } = await startForge('github');
  forge.instead = () => true;
  const result = call('repos:clone', { repo }).catch(() => {});
  await expect.poll(() => forge.requests.length).toBe(1);
  await Promise.all([host.close(), result]);
  expect(processesOf(user)).toEqual([]);
  await expect.poll(() => readdirSync(workspace)).toEqual([]);
});

test("GitHub's description of a submodule is not taken for a file", async () => {
  const { forge, repo, refusal } = await startForge('github');
  forge.instead = (_, response) => sendJson(response, 200, { type: 'submodule', sha: 'abc', _links: {} });
  expect(await refusal('repos:read', { repo, path: 'vendor' })).toContain('vendor is a submodule');
});

test('a rate limit says how long to wait', async () => {
  const { forge, repo, refusal } = await startForge('github', { token: false });
  const limit = (status, message, headers) => {
    forge.instead = (_, response) => sendJson(response, status, { message }, headers);
    return refusal('repos:tree', { repo });
  };
  const usedUp = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': Math.floor(Date.now() / 1000) + 1800 };
  expect(await limit(403, 'API rate limit exceeded', usedUp)).toMatch(/in (29|30) min\. GITHUB_ACCESS_TOKEN raises/);
  expect(await limit(429, 'Retry later', { 'retry-after': '120' })).toContain('in 2 min');
  expect(await limit(403, 'Resource protected by SAML', {})).toContain('SAML');
});

test('an export masks the stored token, also in a process that has not used it', async () => {
  const { user, host } = startBuiltins();
  await host.request('secrets.set', { owner: 'repos', values: { GITHUB_ACCESS_TOKEN: 'a-stored-token' } });
  const call = { name: 'basics:text_length', arguments: { text: 'a-stored-token' } };
  const { chatId } = await host.request('chats.runTool', call);
  await host.next('done');
  expect(await startHost(user).request('chats.export', { chatId, format: 'json' })).toContain('"text": "••••••"');
});

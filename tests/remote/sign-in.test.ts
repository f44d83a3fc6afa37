import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { listen } from '../fakes/loopback.ts';
import { browse, startMcpServer } from '../fakes/mcp-http.ts';
import { startProtectedServer } from '../fakes/mcp-http-oauth.ts';
import { cli, startCli } from '../support/cli.ts';
import { newUser } from '../support/home.ts';
import { startHost } from '../support/host.ts';
import { hostFor, withShortcuts } from './support.ts';

const far = { name: 'far' };
const needsSignIn = { status: 'needs-input', signIn: true, needs: [] };
const anotherHost = (user) => withShortcuts(startHost(user, { openUrl: browse }));

async function signedIn(options = {}, entry = {}) {
  const { server, service } = await startProtectedServer(options);
  const { user, host } = hostFor({ url: server.url, ...entry }, { openUrl: browse });
  expect(await host.request('signIn.start', far)).toEqual({ outcome: 'signed-in' });
  return { server, service, user, host };
}

/** A sign-in whose page is open and untouched. */
async function waitingSignIn(options = {}) {
  const { server, service } = await startProtectedServer(options);
  const { user, host } = hostFor({ url: server.url });
  const started = host.request('signIn.start', far);
  await expect.poll(() => host.openedUrls).toHaveLength(1);
  const [page] = host.openedUrls;
  return { service, user, host, started, page, callback: new URL(page).searchParams.get('redirect_uri') };
}

test('no browser opens, and nothing is registered, until the user asks', async () => {
  const { server, service } = await startProtectedServer();
  const { host } = hostFor({ url: server.url });
  expect(await host.check()).toMatchObject(needsSignIn);
  await expect(host.echo()).rejects.toThrow('needs you to sign in');
  expect([host.openedUrls, service.clients.size]).toEqual([[], 0]);
  expect(await host.request('signIn.status', far)).toEqual({ signedIn: false });
});

test.each(['sessions', 'modern', 'sse'])('a sign-in to a %s server lasts', async (kind) => {
  const { host, user, service } = await signedIn({ kind }, { headers: { 'X-Team': 'blue' } });
  expect((await host.state()).status).toBe('ready');
  expect(await host.request('signIn.status', far)).toEqual({ signedIn: true });
  expect(await host.request('signIn.start', far)).toEqual({ outcome: 'not-needed' });
  expect(await anotherHost(user).echo()).toBe('hi');
  expect(service.visits).toHaveLength(1);
  expect(service.requests.filter(({ headers }) => headers['x-team'])).toEqual([]);
});

test('tokens are in no file in the clear, and are masked in the traffic', async () => {
  const { host, user, service } = await signedIn();
  const tokens = [...service.accessTokens.keys(), ...service.refreshTokens.keys()];
  const files = readdirSync(user.home, { withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map(({ name }) => readFileSync(join(user.home, name), 'latin1')).join();
  await host.echo(tokens.join(' '));
  const traffic = JSON.stringify(await host.request('inspector.traffic', far));
  expect(traffic).toContain('•••');
  for (const token of tokens) expect(stored + traffic).not.toContain(token);
});

test('tokens follow a rename, and never a changed URL', async () => {
  const { host, server } = await signedIn();
  await host.request('servers.save', { name: 'near', previousName: 'far', entry: { url: server.url } });
  expect(await host.call('near:echo')).toBe('done');
  const other = await startMcpServer();
  await host.request('servers.save', { name: 'near', previousName: 'near', entry: { url: other.url } });
  expect(await host.call('near:echo')).toBe('done');
  expect(other.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
  expect(await host.request('signIn.status', { name: 'near' })).toEqual({ signedIn: false });
});

describe('a token', () => {
  test('that is refused is renewed once for all the hosts and calls that hold it', async () => {
    const { host, user, service } = await signedIn();
    const hosts = [host, anotherHost(user), anotherHost(user)];
    await Promise.all(hosts.map(({ echo }) => echo()));
    service.accessTokens.clear();
    expect(await Promise.all(hosts.flatMap(({ echo }) => [echo(), echo()]))).toEqual(Array(6).fill('hi'));
    expect([service.refreshes, service.visits.length]).toEqual([1, 1]);
  });

  test('is renewed when its time is up, before it is refused', async () => {
    const { host, service } = await signedIn({ expiresIn: 0.001 });
    await host.echo();
    expect(service.refreshes).toBeGreaterThan(0);
  });

  test('that cannot be renewed asks for a sign-in', async () => {
    const { host, service } = await signedIn();
    service.accessTokens.clear();
    service.refreshTokens.clear();
    await expect(host.echo()).rejects.toThrow('sign in');
    expect(await host.state()).toMatchObject(needsSignIn);
    expect(await host.request('signIn.status', far)).toEqual({ signedIn: false });
    await host.request('signIn.start', far);
    expect(await host.echo()).toBe('hi');
  });

  test('outlives an outage of the sign-in service', async () => {
    const { host, service } = await signedIn();
    service.accessTokens.clear();
    service.isDown = true;
    await expect(host.echo()).rejects.toThrow('could not be renewed');
    service.isDown = false;
    expect(await host.echo()).toBe('hi');
  });

  test('that is being renewed as the host stops is still saved', async () => {
    const { host, user, service } = await signedIn();
    service.accessTokens.clear();
    const closed = Promise.withResolvers();
    service.beforeIssuing = () => closed.resolve(host.close());
    await expect(host.echo()).rejects.toThrow();
    await closed.promise;
    service.beforeIssuing = undefined;
    expect(await anotherHost(user).echo()).toBe('hi');
  });
});

test('a call that needs more scope asks for it, and another process can give it', async () => {
  const scopeFor = (message) => (message?.method === 'tools/call' ? 'write' : 'read');
  const { host, user, service } = await signedIn({ scopeFor });
  host.activate();
  await expect(host.echo()).rejects.toThrow('a permission that you have not given it: write');
  expect(await host.state()).toMatchObject(needsSignIn);
  await anotherHost(user).request('signIn.start', far);
  expect(service.visits.map(({ scope }) => scope)).toEqual(['read', 'read write']);
  await expect.poll(async () => (await host.state()).status).not.toBe('needs-input');
  expect(await host.echo()).toBe('hi');
});

test('a server that lists its tools for anyone asks at the first call', async () => {
  const { server } = await startProtectedServer({
    scopeFor: (message) => (message?.method === 'tools/call' ? 'read' : null),
  });
  const { host } = hostFor({ url: server.url }, { openUrl: browse });
  expect((await host.check()).status).toBe('ready');
  await expect(host.echo()).rejects.toThrow('sign in');
  await host.request('signIn.start', far);
  expect(await host.echo()).toBe('hi');
});

test('a server that always wants more opens the browser three times at most', async () => {
  const { server, service } = await startProtectedServer({ scopeFor: () => `level${service.visits.length}` });
  const { host } = hostFor({ url: server.url }, { openUrl: browse });
  await expect(host.request('signIn.start', far)).rejects.toThrow('still refuses');
  expect(service.visits).toHaveLength(3);
});

test('a client that was registered by hand takes its secret from a reference', async () => {
  const taken = await listen(createServer());
  const { port } = taken;
  const clients = new Map([['desk', { client_secret: 'hush-hush', redirect_uris: [`${taken.origin}/callback`] }]]);
  const { server, service } = await startProtectedServer({ registers: false, clients });
  const { host } = hostFor({ url: server.url }, { openUrl: browse });
  await expect(host.request('signIn.start', far)).rejects.toThrow('does not register apps');

  const entry = { url: server.url, oauth: { clientId: 'desk', clientSecret: '${secret:CLIENT}', port } };
  await host.request('servers.save', { ...far, previousName: 'far', entry, secrets: { CLIENT: 'hush-hush' } });
  await expect(host.request('signIn.start', far)).rejects.toThrow(`cannot listen on port ${port}`);
  await taken.stop();
  await host.request('signIn.start', far);
  service.accessTokens.clear();
  expect(await host.echo()).toBe('hi');
});

test("an entry's own Authorization header that is refused is a plain failure", async () => {
  const { server } = await startProtectedServer();
  const { host } = hostFor({ url: server.url, headers: { Authorization: 'Bearer mistyped' } });
  expect(await host.check()).toMatchObject({ status: 'failed', problem: { cause: expect.stringMatching(/401/) } });
});

describe('a sign-in that is waiting', () => {
  test('ignores a visit with the wrong state', async () => {
    const { host, started, page, callback } = await waitingSignIn();
    expect(await host.request('signIn.status', far)).toEqual({ signedIn: false, waitingAt: page });
    expect((await fetch(`${callback}?code=guess&state=guess`)).status).toBe(400);
    await browse(page);
    expect(await started).toEqual({ outcome: 'signed-in' });
  });

  test('reports a refusal', async () => {
    const { started, page } = await waitingSignIn({ denies: true });
    await Promise.all([expect(started).rejects.toThrow('refused: access_denied'), browse(page)]);
  });

  test.each([
    ['cancelled', (host) => host.request('signIn.cancel', far)],
    ['its server is removed', (host) => host.request('servers.remove', far)],
    ['the host stops', (host) => host.close()],
  ])('ends and frees its port when %s', async (_, end) => {
    const { host, started, callback } = await waitingSignIn();
    await end(host);
    expect(await started).toEqual({ outcome: 'cancelled' });
    await expect(fetch(callback)).rejects.toThrow();
  });
});

test('the terminal signs in and out', async () => {
  const { server, service } = await startProtectedServer();
  const user = newUser({ servers: { far: { url: server.url } } });
  expect(await cli(user, 'call', 'far:echo')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('tooldeck login'),
  });

  const { output, finished } = startCli(user, ['login', 'far']);
  await expect.poll(() => output.stderr).toMatch(/http:\S+\n/);
  await browse(/http:\S+/.exec(output.stderr)[0]);
  expect(await finished).toMatchObject({ code: 0, stdout: 'Signed in to far.\n' });
  expect((await cli(user, 'call', 'far:echo')).stdout).toBe('done\n');

  expect((await cli(user, 'logout', 'far')).code).toBe(0);
  expect(service.accessTokens.size + service.refreshTokens.size).toBe(0);
  expect(await anotherHost(user).check()).toMatchObject(needsSignIn);
});

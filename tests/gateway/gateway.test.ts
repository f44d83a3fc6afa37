import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OldStdio } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as OldHttp } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { describe, expect, onTestFinished, test } from 'vitest';
import { cachedFolder, DOWNLOAD_MS, run } from '../support/cached.ts';
import { cli, launcher, startCli } from '../support/cli.ts';
import { newUser } from '../support/home.ts';
import { startServe } from '../support/serve.ts';
import { processesOf, published, puppet, readJournal } from '../support/servers.ts';

const stdioParams = (user, args = []) => ({
  command: 'node',
  args: [launcher, 'gateway', ...args],
  env: user.env,
  stderr: 'ignore',
});

/** A real client of either generation, with `call` evening out the two SDKs' signatures. */
async function connect(user, { generation = 'old', over = 'stdio', args = [] } = {}) {
  const isOld = generation === 'old';
  let changes = 0;
  const listChanged = { tools: { autoRefresh: false, debounceMs: 0, onChanged: () => changes++ } };
  const info = { name: 'test', version: '1' };
  const client = isOld
    ? new OldClient(info, { listChanged })
    : new Client(info, { listChanged, versionNegotiation: { mode: { pin: '2026-07-28' } } });
  if (over === 'stdio') {
    await client.connect(new (isOld ? OldStdio : StdioClientTransport)(stdioParams(user, args)));
  } else {
    const { origin, headers } = await startServe(user, ...args);
    await client.connect(
      new (isOld ? OldHttp : StreamableHTTPClientTransport)(new URL('/mcp', origin), { requestInit: { headers } }),
    );
  }
  onTestFinished(() => client.close());
  const call = (name, args = {}, options = {}) =>
    client.callTool({ name, arguments: args }, ...(isOld ? [undefined, options] : [options]));
  const names = async () => (await client.listTools()).tools.map(({ name }) => name);
  return { client, call, names, changes: () => changes };
}

describe.each([
  ['old', 'stdio'],
  ['old', 'http'],
  ['new', 'stdio'],
  ['new', 'http'],
])('a client of the %s protocol over %s', (generation, over) => {
  test('gets tools, prompts and resources, with progress, cancellation and changes passed through', async () => {
    const user = newUser();
    const journal = join(user.folder, 'journal');
    user.writeServers({
      a: puppet({ journal }),
      all: published('everything'),
      twin: published('everything'),
      bad: { command: 'nope' },
    });
    const { client, call, names, changes } = await connect(user, { generation, over });

    expect(await names()).toEqual(expect.arrayContaining(['a__echo', 'all__echo', 'basics__calculate']));
    expect((await call('a__echo', { message: 'hi' })).content).toEqual([{ type: 'text', text: 'hi' }]);
    expect((await call('system__disk_usage')).structuredContent.totalBytes).toBeGreaterThan(0);
    expect(await call('a__crash')).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining('code 3') }],
    });
    await expect(call('a__absent')).rejects.toThrow('a__absent');

    const progress = [];
    await call('a__progress', { steps: 3, everyMs: 20 }, { onprogress: (step) => progress.push(step.progress) });
    expect(progress.slice(0, 2)).toEqual([1, 2]);

    const abort = new AbortController();
    const hanging = expect(call('a__hang', {}, { signal: abort.signal })).rejects.toThrow();
    await expect.poll(() => readJournal(journal)).toContain('tools/call hang');
    abort.abort();
    await hanging;
    await expect.poll(() => readJournal(journal)).toContain('notifications/cancelled');

    const before = changes();
    await call('a__grow');
    await expect.poll(changes).toBeGreaterThan(before);
    expect(await names()).toContain('a__grown');

    const prompt = await client.getPrompt({ name: 'all__args-prompt', arguments: { city: 'Oslo' } });
    expect(prompt.messages[0].content.text).toContain('Oslo');
    const ref = { type: 'ref/prompt', name: 'all__completable-prompt' };
    expect((await client.complete({ ref, argument: { name: 'department', value: 'Eng' } })).completion.values).toEqual([
      'Engineering',
    ]);
    const uris = (await client.listResources()).resources.map(({ uri }) => uri);
    expect(new Set(uris).size).toBe(uris.length);
    for (const uri of [uris[0], uris.at(-1), 'demo://resource/dynamic/text/5']) {
      expect((await client.readResource({ uri })).contents[0].text).toBeTruthy();
    }
  });
});

test('--allow narrows what is offered, and nothing is left when the client goes', async () => {
  const user = newUser({ servers: { a: puppet({ stubborn: true }), all: published('everything') } });
  const { client, call, names } = await connect(user, { args: ['--allow', 'a:echo', '--allow', 'basics:*'] });
  expect((await names()).sort()).toEqual(['a__echo', 'basics__calculate', 'basics__text_length', 'basics__time']);
  await expect(call('a:whoami')).rejects.toThrow('no tool');
  expect((await client.listPrompts()).prompts).toEqual([]);
  await expect(client.readResource({ uri: 'tooldeck://all/demo://resource/dynamic/text/1' })).rejects.toThrow(
    'not offered',
  );
  await call('a__echo', { message: 'x' });
  await client.close();
  await expect.poll(() => processesOf(user)).toEqual([]);
});

test('--compact gives the directory with find_tools and call_tool', async () => {
  const user = newUser({ servers: { a: puppet() } });
  const { client, call } = await connect(user, { args: ['--compact', '--allow', 'a:echo'] });
  expect((await client.listTools()).tools).toMatchObject([
    { name: 'find_tools', description: expect.stringContaining('a: echo') },
    { name: 'call_tool' },
  ]);
  expect(JSON.parse((await call('find_tools', { query: 'echo' })).content[0].text)).toMatchObject([{ name: 'a:echo' }]);
  expect((await call('call_tool', { name: 'a:echo', arguments: '{"message": "hi"}' })).content[0].text).toBe('hi');
  expect((await call('call_tool', { name: 'a:whoami' })).isError).toBe(true);
  expect(await call('call_tool', { name: 'a:echo', arguments: '{' })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('as a JSON object') }],
  });
});

test("a server's own secret is masked in its results, as it is in a chat", async () => {
  const { call } = await connect(newUser({ servers: { a: puppet({}, { env: { API_TOKEN: 'test-key-gateway-1' } }) } }));
  expect(JSON.parse((await call('a__launch')).content[0].text).env.API_TOKEN).toBe('••••••');
});

test('stderr names a server that failed and a pattern that matches nothing', async () => {
  const user = newUser({ servers: { bad: { command: 'no-such-command' } } });
  const { child, output, finished } = startCli(user, ['gateway', '--allow', 'basisc:*'], { input: null });
  await expect.poll(() => output.stderr).toMatch(/^bad: .*no-such-command.*--allow basisc:\* matches no tool/s);
  child.stdin.end();
  expect(await finished).toMatchObject({ code: 0, stdout: '' });
});

test('a message past the limit ends the gateway with the cause, instead of leaving its client waiting', async () => {
  const { child, finished } = startCli(newUser(), ['gateway'], { input: null });
  child.stdin.on('error', () => {}).write(' '.repeat(11 * 2 ** 20));
  expect(await finished).toMatchObject({ code: 1, stderr: expect.stringContaining(String(10 * 2 ** 20)) });
});

test('the gateway is never its own server, by command or by address', async () => {
  const user = newUser();
  const self = { command: 'node', args: [launcher, 'gateway'], env: { TOOLDECK_HOME: user.home } };
  user.writeServers({ self });
  expect((await (await connect(user)).names()).filter((name) => name.startsWith('self'))).toEqual([]);
  expect((await cli(user, 'servers', '--json')).json()[0].problem).toMatchObject({
    cause: expect.stringContaining('own gateway'),
    fix: 'Remove this server.',
  });

  const server = await startServe(user);
  user.writeServers({ loop: { url: `${server.origin}/mcp`, headers: server.headers } });
  const cause = async () => (await server.post('/rpc/servers.list', {})).value[0].state.problem?.cause;
  await expect.poll(cause).toContain('this Tooldeck itself');
});

test("Google's agent kit lists and calls tools over stdio and HTTP", { timeout: DOWNLOAD_MS }, async () => {
  // Installed apart, because its 266 packages would otherwise slow every user's first start.
  const kit = await cachedFolder('google-adk-2.0.0', (prefix) =>
    run('npm', [
      'install',
      '--prefix',
      prefix,
      '--legacy-peer-deps',
      '--ignore-scripts',
      '--no-audit',
      '@google/adk@2.0.0',
      '@modelcontextprotocol/sdk@1',
    ]),
  );
  const user = newUser({ servers: { a: puppet() } });
  const { origin, headers } = await startServe(user);
  const connections = [
    { type: 'StdioConnectionParams', serverParams: stdioParams(user) },
    { type: 'StreamableHTTPConnectionParams', url: `${origin}/mcp`, transportOptions: { requestInit: { headers } } },
  ];
  const script = join(user.folder, 'agent.cjs');
  writeFileSync(
    script,
    `const { MCPToolset } = require('@google/adk');
    (async () => {
      for (const connection of ${JSON.stringify(connections)}) {
        const tools = await new MCPToolset(connection).getTools();
        for (const tool of tools) tool._getDeclaration();
        const echo = tools.find(({ name }) => name === 'a__echo');
        const result = await echo.runAsync({ args: { message: connection.type }, toolContext: {} });
        console.log('said ' + result.content[0].text);
      }
    })();`,
  );
  const { stdout } = await run('node', [script], { env: { ...user.env, NODE_PATH: join(kit, 'node_modules') } });
  expect(stdout.match(/^said .*/gm)).toEqual(connections.map(({ type }) => `said ${type}`));
});

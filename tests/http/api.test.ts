import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../support/cached.ts';
import { newUser, tempFolder } from '../support/home.ts';
import { startServe } from '../support/serve.ts';
import { processesOf, puppet, readJournal } from '../support/servers.ts';

test('runs any tool and the fixed names, in a session for each session_id', async () => {
  const server = await startServe(newUser({ servers: { a: puppet() }, env: { TOOLDECK_WORKSPACE: tempFolder() } }));
  const first = await server.webhook('a:echo', { message: 'hi' });
  expect(first).toMatchObject({ status: 200, success: true, data: { text: 'hi' }, request_id: 'r1' });
  expect(await server.webhook('a:fail', {})).toMatchObject({
    success: false,
    error: 'It went wrong.',
    mcp_session_id: first.mcp_session_id,
  });

  await server.webhook('session_data', { action: 'set', key: 'k', value: { n: [1] } });
  expect((await server.webhook('session_data', { action: 'get', key: 'k' })).data.value).toEqual({ n: [1] });
  const other = await server.webhook('session_data', { action: 'get', key: 'k' }, 'two');
  expect(other.mcp_session_id).not.toBe(first.mcp_session_id);
  expect(other.data?.value).toBeFalsy();

  await server.webhook('file_system', { operation: 'write', path: 'a/b.txt', content: 'text' });
  expect(JSON.stringify((await server.webhook('file_system', { operation: 'read', path: 'a/b.txt' })).data)).toContain(
    'text',
  );
  expect(await server.webhook('file_system', { operation: 'chmod' })).toMatchObject({
    status: 400,
    error: expect.stringContaining('"operation"'),
    request_id: 'r1',
  });
  expect((await server.webhook('file_system', { operation: { toString: 1 } })).status).toBe(400);
  expect(await server.webhook('nonsense', {})).toMatchObject({
    status: 400,
    error: expect.stringContaining('file_system'),
  });
  expect(await server.post('/api/adk-webhook', '{oops')).toMatchObject({
    status: 400,
    error: expect.stringContaining('not JSON'),
  });
  expect(await server.post('/api/adk-webhook', {})).toMatchObject({
    status: 400,
    error: expect.stringContaining('tool_name'),
  });
});

test('the direct routes answer 400 on failure and 404 for an unknown session, and events resume', async () => {
  const server = await startServe(newUser({ env: { TOOLDECK_WORKSPACE: tempFolder() } }));
  const { sessionId } = await server.post('/api/session');
  const events = await server.listen(`/api/sse/${sessionId}`);
  const path = `/api/session/${sessionId}`;
  expect(await server.post(`${path}/data`, { action: 'set', key: 'k', value: 'v\n\ndata: x' })).toMatchObject({
    status: 200,
    success: true,
  });
  expect(await server.post(`${path}/filesystem`, { operation: 'read', path: '../x' })).toMatchObject({
    status: 400,
    success: false,
    error: expect.any(String),
  });

  await expect
    .poll(() => events)
    .toMatchObject([
      { id: '1', type: 'tool-call', name: 'session:set', arguments: { value: 'v\n\ndata: x' } },
      { id: '2', type: 'tool-result', success: true },
      { id: '3', type: 'tool-call', name: 'files:read' },
      { id: '4', type: 'tool-result', success: false },
    ]);
  const resumed = await server.listen(`/api/sse/${sessionId}`, { 'last-event-id': '2' });
  await expect.poll(() => resumed).toEqual(events.slice(2));

  await server.send('DELETE', path);
  expect((await server.post(`${path}/data`, { action: 'list' })).status).toBe(404);
  expect((await server.send('GET', `/api/sse/${sessionId}`)).status).toBe(404);
});

test('--allow narrows it, and the examples of /api/help run as they are', async () => {
  const odd = [
    { name: "it's $(odd)", inputSchema: { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] } },
  ];
  const user = newUser({ servers: { a: puppet(), odd: puppet({ tools: odd }) } });
  const server = await startServe(
    user,
    '--allow',
    'a:echo',
    '--allow',
    'odd:*',
    '--allow',
    'session:*',
    '--allow',
    'files:*',
  );
  expect(await server.webhook('a:whoami', {})).toMatchObject({
    success: false,
    error: expect.stringContaining('not offered'),
  });

  const { routes, tools } = await server.send('GET', '/api/help');
  expect(tools.map(({ name }) => name)).not.toContain('a:whoami');
  expect(routes.find(({ path }) => path.endsWith('/filesystem')).example).toContain('"operation":"read"');
  const { sessionId } = await server.post('/api/session');
  const env = { PATH: process.env.PATH, TOOLDECK_TOKEN: server.token, SESSION: sessionId };
  for (const { example } of [tools[0], tools[1], routes.find(({ path }) => path.endsWith('/data'))]) {
    expect(JSON.parse((await run('sh', ['-c', example], { env })).stdout)).toMatchObject({ success: true });
  }
});

test('a caller that hangs up cancels its call, and a question with nobody to ask is declined', async () => {
  const user = newUser();
  const journal = join(user.folder, 'journal');
  user.writeServers({ a: puppet({ journal }) });
  const server = await startServe(user);
  const abort = new AbortController();
  const body = JSON.stringify({ session_id: 's', tool_name: 'a:hang' });
  fetch(`${server.origin}/api/adk-webhook`, {
    method: 'POST',
    headers: server.headers,
    body,
    signal: abort.signal,
  }).catch(() => {});
  await expect.poll(() => readJournal(journal)).toContain('tools/call hang');
  abort.abort();
  await expect.poll(() => readJournal(journal)).toContain('notifications/cancelled');

  const params = { message: 'Who?', requestedSchema: { type: 'object', properties: {} } };
  expect((await server.webhook('a:ask', { method: 'elicitation/create', params })).data.text).toBe(
    '{"action":"decline"}',
  );
});

test('SIGTERM ends it cleanly, with a stream open and a server running', async () => {
  const user = newUser({ servers: { a: puppet({ stubborn: true }) } });
  const server = await startServe(user);
  await server.listen(`/api/sse/${(await server.webhook('a:whoami', {})).mcp_session_id}`);
  server.child.kill('SIGTERM');
  expect((await server.finished).code).toBe(0);
  await expect.poll(() => processesOf(user)).toEqual([]);
});

import { expect, test } from 'vitest';
import { MAX_SESSIONS } from '../../electron/http/limits.ts';
import { newUser } from '../support/home.ts';
import { startServe } from '../support/serve.ts';

const INITIALIZE = {
  method: 'initialize',
  params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'test', version: '1' } },
};

test('clients that never end their sessions lock nobody out, and one that listens keeps its own', async () => {
  const server = await startServe(newUser());
  const url = `${server.origin}/mcp`;
  const headers = { ...server.headers, accept: 'application/json, text/event-stream' };
  async function post(message, extraHeaders = {}) {
    const response = await fetch(url, {
      method: 'POST',
      headers: { ...headers, 'content-type': 'application/json', ...extraHeaders },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, ...message }),
    });
    await response.text();
    return { status: response.status, session: { 'mcp-session-id': response.headers.get('mcp-session-id') } };
  }
  const ping = async ({ session }) => (await post({ method: 'ping' }, session)).status;

  const [listening, idlest, idle] = [await post(INITIALIZE), await post(INITIALIZE), await post(INITIALIZE)];
  await server.listen('/mcp', { ...headers, ...listening.session });
  // A handshake that is refused takes up no session.
  expect((await post(INITIALIZE, { accept: 'text/plain' })).status).toBe(406);
  for (let open = 3; open <= MAX_SESSIONS; open++) expect((await post(INITIALIZE)).status).toBe(200);
  expect([await ping(listening), await ping(idlest), await ping(idle)]).toEqual([200, 404, 200]);
});

test('a body that is not JSON gets the error of JSON-RPC', async () => {
  const server = await startServe(newUser());
  expect(await server.post('/mcp', '{oops')).toMatchObject({ status: 400, id: null, error: { code: -32700 } });
});

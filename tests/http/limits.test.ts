import { once } from 'node:events';
import { get } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { MAX_KEPT_EVENTS, MAX_SESSIONS } from '../../electron/http/limits.ts';
import { newUser } from '../support/home.ts';
import { startServe } from '../support/serve.ts';
import { puppet } from '../support/servers.ts';

/** A server with a session, and that session's event stream, which nobody reads yet. */
async function startUnread() {
  const server = await startServe(newUser({ servers: { a: puppet() } }));
  const { mcp_session_id: id } = await server.webhook('a:whoami');
  const [response] = await once(get(`${server.origin}/api/sse/${id}`, { headers: server.headers }), 'response');
  return { server, id, response };
}

test('a body or a session past its limit is refused with the limit', async () => {
  const server = await startServe(newUser());
  const socket = connect(Number(server.port), '127.0.0.1');
  socket.write(
    `POST /api/adk-webhook HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${server.token}\r\nContent-Length: 9000000\r\n\r\n`,
  );
  expect(String((await once(socket, 'data'))[0])).toMatch(/^HTTP\/1.1 413/);
  socket.destroy();
  const inChunks = async (...chunks) => {
    const body = ReadableStream.from(chunks.map((chunk) => Buffer.from(chunk)));
    return (
      await fetch(`${server.origin}/api/adk-webhook`, {
        method: 'POST',
        headers: server.headers,
        body,
        duplex: 'half',
      })
    ).status;
  };
  expect(await inChunks('{"session_id": "s", ', '"tool_name": "system:summary"}')).toBe(200);
  expect(await inChunks(' '.repeat(8 * 2 ** 20), '{}')).toBe(413);

  for (let open = 1; open < MAX_SESSIONS; open++) await server.post('/api/session');
  expect(await server.webhook('system:summary', {}, 'another')).toMatchObject({ status: 429, request_id: 'r1' });
  expect(await server.post('/api/session')).toMatchObject({
    status: 429,
    error: expect.stringContaining('1000 sessions'),
  });
});

test('a reader that does not read is cut off, and the calls go on', async () => {
  const { server, response } = await startUnread();
  for (let call = 0; call < 20; call++)
    expect((await server.webhook('a:big', { length: 1_000_000 })).success).toBe(true);
  let bytes = 0;
  await expect(async () => {
    for await (const chunk of response) bytes += chunk.length;
  }).rejects.toThrow();
  expect(bytes).toBeLessThan(30_000_000);
});

test('one large result does not cut off a reader', async () => {
  const { server, id, response } = await startUnread();
  await server.webhook('a:big', { length: 20_000_000 });
  await server.webhook('a:echo', { message: 'afterwards' });
  await server.send('DELETE', `/api/session/${id}`);
  const received = await text(response);
  expect([received.includes('NEEDLE'), received.includes('"text":"afterwards"')]).toEqual([true, true]);
});

test('a late reader gets the newest events, without the body of a large one, and more are kept for its return', async () => {
  const server = await startServe(newUser({ servers: { a: puppet() } }));
  async function replayAfter(eventCount) {
    for (let call = 0; call < eventCount / 2; call++) await server.webhook('a:whoami');
    const { mcp_session_id: id } = await server.webhook('a:big', { length: 1_000_000 });
    const events = await server.listen(`/api/sse/${id}`);
    await expect.poll(() => events.at(-1)).toMatchObject({ type: 'tool-result', success: true, omitted: true });
    return events.length;
  }
  for (const kept of [MAX_KEPT_EVENTS.beforeFirstReader, MAX_KEPT_EVENTS.afterIt]) {
    expect(await replayAfter(kept)).toBe(kept);
  }
});

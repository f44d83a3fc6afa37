import { expect, test } from 'vitest';
import { startMcpServer } from '../fakes/mcp-http.ts';
import { askHost, launchApp } from '../support/app.ts';
import { newUser } from '../support/home.ts';
import { onCall } from './support.ts';

test('every kind of server works, and recovers in the app, and a call is never sent twice', async () => {
  const kinds = ['sessions', 'modern', 'sse', 'minimal'];
  const servers = await Promise.all(kinds.map((kind) => startMcpServer(kind)));
  const entries = servers.map(({ kind, url }) => [kind, { url, headers: { Authorization: 'Bearer abc-123' } }]);
  const { page, quit } = await launchApp(newUser({ servers: Object.fromEntries(entries) }));
  const echo = ({ kind }) => askHost(page, 'tools.call', { name: `${kind}:echo`, arguments: {} });
  const done = { ok: true, value: { content: [{ text: 'done' }] } };

  for (const server of servers) {
    expect(await echo(server)).toMatchObject(done);
    server.sessions.clear();
    expect(await echo(server)).toMatchObject(done);
    expect(server.calls).toHaveLength(2);
    expect(server.requests.filter(({ headers }) => headers.authorization !== 'Bearer abc-123')).toEqual([]);
  }

  const [server] = servers;
  server.intercept = onCall(({ response }) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(':\n\n', () => response.destroy()),
  );
  expect((await echo(server)).cause).toContain('was cut before it answered');

  let received = 0;
  server.intercept = onCall(({ response }) => {
    received++;
    response.destroy();
  });
  expect((await echo(server)).ok).toBe(false);
  expect(received).toBe(1);
  await quit();
  expect(server.sessions.size).toBe(0);
});

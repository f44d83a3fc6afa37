import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { sendJson } from '../fakes/loopback.ts';
import { event, openStream, startMcpServer, textResult } from '../fakes/mcp-http.ts';
import { connectedTo, hostFor, onCall } from './support.ts';

const count = (server, method) => server.methods().filter((sent) => sent === method).length;

describe('a forgotten session', () => {
  test('is started again once for all the calls that meet it, and each runs once', async () => {
    const { host, server } = await connectedTo('sessions');
    server.sessions.clear();
    server.tools.push('added');
    expect(await Promise.all(['a', 'b', 'c'].map(host.echo))).toEqual(['a', 'b', 'c']);
    expect(server.calls).toHaveLength(3);
    expect(count(server, 'initialize')).toBe(2);
    await expect.poll(host.toolNames).toContain('far:added');
  });

  test('is retried only once', async () => {
    const { host, server } = await connectedTo('sessions');
    server.requests.length = 0;
    server.intercept = onCall(({ response }) => response.writeHead(404).end());
    await expect(host.echo()).rejects.toThrow('HTTP 404');
    expect(count(server, 'tools/call')).toBe(2);
  });

  test("is not read into a tool's own error", async () => {
    const { host, server } = await connectedTo('sessions');
    server.requests.length = 0;
    const error = { code: -32602, message: 'No such browser session' };
    server.intercept = onCall(({ message, response }) =>
      sendJson(response, 400, { jsonrpc: '2.0', id: message.id, error }),
    );
    await expect(host.echo()).rejects.toThrow(error.message);
    expect(count(server, 'tools/call')).toBe(1);
  });
});

test.each([
  ['sessions', 'modern'],
  ['modern', 'sessions'],
  ['sessions', 'sse'],
  ['minimal', 'sessions'],
])('a call succeeds on a %s server that has just become %s', async (kind, next) => {
  const { host, server } = await connectedTo(kind);
  server.kind = next;
  expect(await host.echo()).toBe('hi');
  expect(server.calls).toEqual(['echo']);
});

test('a call whose headers no longer fit its tool has the tools read again', async () => {
  const { host, server } = await connectedTo('modern');
  server.tools.push('changed');
  const error = { code: -32020, message: 'Header mismatch' };
  server.intercept = onCall(({ message, response }) =>
    sendJson(response, 400, { jsonrpc: '2.0', id: message.id, error }),
  );
  await expect(host.echo()).rejects.toThrow(error.message);
  await expect.poll(host.toolNames).toContain('far:changed');
});

describe.each(['sessions', 'modern', 'sse'])('the stream of a %s server', (kind) => {
  test('comes back after a drop, with the lists read again', async () => {
    const { host, server } = await connectedTo(kind);
    server.tools.push('missed');
    server.dropStreams();
    await expect.poll(host.toolNames).toContain('far:missed');
    await expect.poll(() => server.streams.size).toBe(1);
    server.tools.push('announced');
    server.notify('notifications/tools/list_changed');
    await expect.poll(host.toolNames).toContain('far:announced');
    expect(await host.echo()).toBe('hi');
  });

  test('comes back after a restart of the server', async () => {
    const { host, server } = await connectedTo(kind);
    await server.stop();
    server.sessions.clear();
    server.tools.push('new');
    await server.start();
    await expect.poll(host.toolNames).toContain('far:new');
    expect((await host.state()).status).toBe('ready');
  });

  test('shows that the server has gone, and the next call finds it back', async () => {
    const { host, server } = await connectedTo(kind);
    await server.stop();
    await host.untilState('far', 'idle');
    expect((await host.state()).problem.cause).toMatch(/refused/);
    await server.start();
    expect(await host.echo()).toBe('hi');
  });
});

test('a server with no stream is missed at the next heartbeat', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => vi.useRealTimers());
  const { host, server } = await connectedTo('sessions', { hasStream: false });
  await server.stop();
  vi.advanceTimersByTime(60_000);
  await host.untilState('far', 'idle');
  expect(vi.getTimerCount()).toBe(0);
});

test('a server that ends every session at once is given up', async () => {
  const server = await startMcpServer('sse');
  const { host } = hostFor({ url: server.url });
  await host.echo();
  server.intercept = ({ message }) => void (message?.method === 'tools/list' && server.dropStreams());
  server.dropStreams();
  await host.untilState('far', 'idle');
  expect((await host.state()).problem.cause).toMatch(/keeps ending its sessions/);
});

describe('a reply that is cut', () => {
  const after = (start) => (response) => start(response).write(' ', () => response.destroy());
  test.each([
    ['sessions', 'before its headers', (response) => response.destroy()],
    ['sessions', 'in its stream', after(openStream)],
    ['sessions', 'by a clean end', (response) => openStream(response).end()],
    ['sessions', 'in its JSON', after((response) => response.writeHead(200, { 'content-type': 'application/json' }))],
    ['modern', 'in its stream', after(openStream)],
    ['sse', 'with the shared stream', (response, server) => response.writeHead(202).end(() => server.dropStreams())],
  ])('on a %s server %s fails the call, which is not repeated', async (kind, _, cut) => {
    const { host, server } = await connectedTo(kind);
    server.requests.length = 0;
    server.intercept = onCall(({ response }) => cut(response, server));
    await expect(host.echo()).rejects.toThrow('was cut before it answered');
    server.intercept = undefined;
    expect(await host.echo()).toBe('hi');
    expect(count(server, 'tools/call')).toBe(2);
  });

  function resumable(server, resume) {
    let id;
    server.requests.length = 0;
    server.intercept = ({ message, headers, response }) => {
      if (headers['last-event-id'] === 'e1') return resume(response, id);
      if (message?.method !== 'tools/call') return false;
      id = message.id;
      return openStream(response).end('id: e1\nretry: 5\ndata:\n\n');
    };
  }

  test('is resumed where the server numbers its events', async () => {
    const { host, server } = await connectedTo('sessions');
    let polls = 0;
    resumable(server, (response, id) => {
      openStream(response);
      return ++polls < 3 ? response.end() : response.write(event({ id, result: textResult('resumed') })) || true;
    });
    expect(await host.echo()).toBe('resumed');
    expect(count(server, 'tools/call')).toBe(1);
    await expect.poll(() => server.open.size).toBe(1);
  });

  test('is not repeated when the session is gone by then', async () => {
    const { host, server } = await connectedTo('sessions');
    resumable(server, (response) => response.writeHead(404).end());
    await expect(host.echo()).rejects.toThrow('was cut before it answered');
    expect(count(server, 'tools/call')).toBe(1);
  });
});

test.each(['sessions', 'modern', 'sse'])('a stop in the middle of recovery leaves no timer: %s', async (kind) => {
  const timers = () => process.getActiveResourcesInfo().filter((resource) => resource === 'Timeout').length;
  const before = timers();
  const { host, server } = await connectedTo(kind);
  server.requests.length = 0;
  server.intercept = ({ response }) => response.writeHead(503).end();
  server.dropStreams();
  await expect.poll(() => server.requests.length).toBeGreaterThan(0);
  await host.close();
  expect(timers()).toBeLessThanOrEqual(before);
});

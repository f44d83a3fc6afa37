import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { text } from 'node:stream/consumers';
import { setImmediate } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { withDirectPosts } from '../../electron/host/models/direct-post.ts';
import { Http } from '../../electron/host/models/http.ts';
import { certificateFor, listen, startLoopback } from '../fakes/loopback.ts';

const CHAT = { method: 'POST', body: '"東京"', redirect: 'error' };

const urlOf = async (server) => (await listen(server)).origin;

function setUp(isDirect = true) {
  const fetch = vi.fn(async () => new Response('through fetch'));
  const send = withDirectPosts(fetch, async () => isDirect);
  return { fetch, send, read: async (url, init = CHAT) => (await send(url, init)).text() };
}

test('chat requests share one connection, also when each is aborted after its end', async () => {
  const ports = new Set();
  const url = await urlOf(
    createServer(async (request, response) => {
      ports.add(request.socket.remotePort);
      response.end(await text(request));
    }),
  );
  const { fetch, read } = setUp();
  for (const abort of [new AbortController(), new AbortController(), new AbortController()]) {
    expect(await read(url, { ...CHAT, signal: abort.signal })).toBe('"東京"');
    abort.abort();
  }
  expect(ports.size).toBe(1);
  expect(fetch).not.toHaveBeenCalled();
});

// What Node throws here is uncaught, which fails the run.
test.each(['keep-alive', 'close'])(
  'a reply that has arrived whole can be given up half read: %s',
  async (connection) => {
    const { url } = await startLoopback((request, response) => {
      response.setHeader('connection', connection);
      for (let count = Number(request.body); count > 0; count--) response.write('x'.repeat(1000));
      response.end();
    });
    for (const size of ['3', '80', '120']) {
      const http = new Http({ fetch: setUp().send, idleMs: 60_000 });
      const { body } = await http.fetch(url, { method: 'POST', body: size });
      for (let turn = 0; turn < 20; turn++) await setImmediate();
      expect((await body.getReader().read()).done).toBe(false);
      http.close();
      await setImmediate();
    }
  },
);

test('what needs a proxy, and what is no chat request, goes to fetch', async () => {
  const url = await urlOf(createServer((_request, response) => response.end('direct')));
  expect(await setUp(false).read(url)).toBe('through fetch');
  expect(await setUp().read(url, { redirect: 'error' })).toBe('through fetch');
});

test('a redirect is not followed', async () => {
  const paths = [];
  const server = createServer((request, response) => {
    paths.push(request.url);
    response.writeHead(307, { location: '/elsewhere' }).end();
  });
  await expect(setUp().read(await urlOf(server))).rejects.toThrow('redirect');
  expect(paths).toEqual(['/']);
});

test("a certificate that Node does not trust is left to fetch, which knows the system's", async () => {
  const [onRequest, onConnection] = [vi.fn(), vi.fn()];
  const url = await urlOf(createTlsServer(certificateFor('localhost'), onRequest).on('connection', onConnection));
  const { read } = setUp();
  expect([await read(url), await read(url)]).toEqual(['through fetch', 'through fetch']);
  expect(onRequest).not.toHaveBeenCalled();
  expect(onConnection).toHaveBeenCalledOnce();
});

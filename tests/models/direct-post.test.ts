import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { withDirectPosts } from '../../electron/host/models/direct-post.ts';

const CHAT = { method: 'POST', body: '"東京"', redirect: 'error' };

async function listen(server, scheme = 'http') {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `${scheme}://127.0.0.1:${server.address().port}/`;
}

function setUp(isDirect = true) {
  const fetch = vi.fn(async () => new Response('through fetch'));
  const send = withDirectPosts(fetch, async () => isDirect);
  return { fetch, send, read: async (url, init = CHAT) => (await send(url, init)).text() };
}

test('chat requests share one connection, also when each is aborted after its end', async () => {
  const ports = new Set();
  const url = await listen(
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

test('what needs a proxy, and what is no chat request, goes to fetch', async () => {
  const url = await listen(createServer((_request, response) => response.end('direct')));
  expect(await setUp(false).read(url)).toBe('through fetch');
  expect(await setUp().read(url, { redirect: 'error' })).toBe('through fetch');
});

test('a redirect is not followed', async () => {
  const paths = [];
  const server = createServer((request, response) => {
    paths.push(request.url);
    response.writeHead(307, { location: '/elsewhere' }).end();
  });
  await expect(setUp().read(await listen(server))).rejects.toThrow('redirect');
  expect(paths).toEqual(['/']);
});

test("a certificate that Node does not trust is left to fetch, which knows the system's", async () => {
  const args = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=company -keyout - -out -'.split(' ');
  const pem = execFileSync('openssl', args, { stdio: ['ignore', 'pipe', 'ignore'] });
  const [onRequest, onConnection] = [vi.fn(), vi.fn()];
  const url = await listen(createTlsServer({ key: pem, cert: pem }, onRequest).on('connection', onConnection), 'https');
  const { read } = setUp();
  expect([await read(url), await read(url)]).toEqual(['through fetch', 'through fetch']);
  expect(onRequest).not.toHaveBeenCalled();
  expect(onConnection).toHaveBeenCalledOnce();
});

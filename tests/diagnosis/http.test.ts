import { spawn } from 'node:child_process';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { describe, expect, onTestFinished, test } from 'vitest';
import { diagnose } from '../../electron/host/mcp/diagnosis/diagnose.ts';
import { certificateFor } from '../fakes/loopback.ts';
import { launchApp } from '../support/app.ts';
import { check, freePort, portOf, SERVE, userWith } from './support.ts';

/** The least that is an MCP server over HTTP, at /mcp. Also run as the text of a script. */
function serveMcp(request, response) {
  if (request.url !== '/mcp') return response.writeHead(404).end();
  if (request.method !== 'POST') return response.writeHead(405).end();
  request.on('data', (body) => {
    const { id, method } = JSON.parse(body);
    if (id === undefined) return response.writeHead(202).end();
    const result = {
      initialize: { protocolVersion: '2025-06-18', capabilities: {}, serverInfo: { name: 's', version: '1' } },
      'tools/list': { tools: [] },
    }[method];
    const answer = result ? { result } : { error: { code: -32601, message: 'Unknown' } };
    response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
  });
}

const listenWithOwnCertificate = () => portOf(createTlsServer(certificateFor('localhost'), serveMcp));

function causeOf(url, error) {
  const written = { entry: { url }, holdsSecret: () => false };
  return diagnose({ launch: { transport: 'auto', url, headers: {}, written }, output: [], error }).message;
}

describe('a server that listens on HTTP but is configured as stdio', () => {
  const onHttp = (port) => `require('http').createServer(${serveMcp}).listen(${port}, '127.0.0.1');`;

  test('is recognised though it prints nothing, behind a wrapper, and its URL works', async () => {
    const port = await freePort();
    const user = userWith({ 's.js': onHttp(port) });
    const found = await check(user, { command: 'sh', args: ['-c', 'node s.js; true'] });
    const url = `http://127.0.0.1:${port}/mcp`;
    expect([found.cause, found.fix.text]).toEqual([
      expect.stringContaining(url),
      expect.stringMatching(/keep it running: sh -c/),
    ]);
    const byHand = spawn('node', ['s.js'], { cwd: user.app });
    onTestFinished(() => void byHand.kill());
    await expect.poll(() => fetch(url)).toBeDefined();
    await found.expectFixWorks();
    expect((await found.host.server('s')).entry).toEqual({ url, transport: 'auto' });
  });

  test.each([
    [{ args: ['s.js', '--transport', 'http'] }, { args: ['s.js', '--transport', 'stdio'] }],
    [{ args: ['s.js', '--http'] }, { args: ['s.js'] }],
    [{ args: ['s.js'], env: { MCP_TRANSPORT: 'http' } }, { env: { MCP_TRANSPORT: 'stdio' } }],
  ])('is switched to stdio from %j', async (entry, patch) => {
    const code = `if (/http$/.test(process.env.MCP_TRANSPORT ?? process.argv.at(-1))) { ${onHttp(0)} } else { ${SERVE} }`;
    const found = await check(userWith({ 's.js': code }), { command: 'node', ...entry });
    expect(found.fix.patch).toEqual(patch);
    await found.expectFixWorks();
  });

  test("a slow stdio server is left alone, with its dashboard and another server's URL in its log", async () => {
    let asked = 0;
    const other = await portOf(createServer(serveMcp).on('request', () => asked++));
    // It starts on stdio only when its dashboard has been looked at for the third time, which is past the grace.
    const code = `let looks = 0;
      const dashboard = require('http').createServer((request, response) => {
        response.end('<html>');
        if (request.url === '/sse' && ++looks === 3) { ${SERVE} }
      }).listen(0, '127.0.0.1', () => console.error('Listening on http://127.0.0.1:' + dashboard.address().port));
      console.error('Server running at http://127.0.0.1:${other}/mcp');`;
    expect((await check(userWith({ 's.js': code }), { command: 'node', args: ['s.js'] })).status).toBe('ready');
    expect(asked).toBe(0);
  });
});

describe.each(['http', 'sse', 'auto'])('a remote server over %s', (transport) => {
  const at = (url, entry = {}) => check(userWith(), { url, transport, ...entry });
  const serving = async (handler, entry = {}) =>
    at(`http://127.0.0.1:${await portOf(createServer(handler))}/key-in-path`, entry);

  test.each([
    [401, /did not accept the credentials \(HTTP 401\)/],
    [403, /refused access \(HTTP 403\)/],
    [404, /no MCP server at that path \(HTTP 404\)/],
    [429, /too many requests/],
    [503, /fault of its own \(HTTP 503\)/],
  ])('that answers %i', async (status, cause) => {
    const found = await serving((_request, response) => response.writeHead(status).end(), {
      headers: { Authorization: 'Bearer test-key-1' },
    });
    expect(found.cause).toMatch(cause);
    expect(found.cause + JSON.stringify(found.fix)).not.toMatch(/key-in-path|test-key-1/);
  });

  test('that is not running', async () => {
    const port = await freePort();
    expect((await at(`http://127.0.0.1:${port}/mcp`)).cause).toContain(`Nothing listens on 127.0.0.1:${port}`);
  });

  test('that is a web page, hangs up, or never answers', async () => {
    const page = (_request, response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<html>');
    expect((await serving(page)).cause).toContain('not MCP');
    expect((await serving((request) => request.socket.destroy())).cause).toContain('closed the connection');
    expect((await serving(() => {}, { startTimeoutMs: 200 })).cause).toContain('did not answer within 0.2 s');
  });

  test('whose certificate is not trusted', async () => {
    const port = await listenWithOwnCertificate();
    expect((await at(`https://127.0.0.1:${port}/mcp`)).cause).toMatch(/TLS certificate of .* is not trusted/);
  });
});

test.each([
  ['https for a plain server', 'https://127.0.0.1:PORT/mcp', 'auto', /does not speak TLS/],
  ['a URL without its path', 'http://127.0.0.1:PORT', 'auto', /HTTP 404/],
  ['the wrong transport', 'http://127.0.0.1:PORT/mcp', 'sse', /HTTP 405/],
])('the button repairs %s', async (_name, url, transport, cause) => {
  const found = await check(userWith(), { url: url.replace('PORT', await portOf(createServer(serveMcp))), transport });
  expect(found.cause).toMatch(cause);
  await found.expectFixWorks();
});

test.each([
  ['ENOTFOUND', 'The host name mcp.example was not found (DNS).'],
  ['net::ERR_NAME_NOT_RESOLVED', 'The host name mcp.example was not found (DNS).'],
  ['EHOSTUNREACH', 'mcp.example cannot be reached (EHOSTUNREACH).'],
  ['CERT_HAS_EXPIRED', 'The TLS certificate of mcp.example is out of date.'],
  ['ERR_TLS_CERT_ALTNAME_INVALID', 'The TLS certificate of mcp.example is for another name.'],
])('an injected %s is found deep in the chain of causes', (code, cause) => {
  const error = new TypeError('fetch failed', { cause: new AggregateError([Object.assign(new Error('x'), { code })]) });
  expect(causeOf('https://mcp.example/mcp', error)).toBe(cause);
});

test("the errors of the app's own network stack are understood too", async () => {
  const { app } = await launchApp(userWith());
  for (const [url, cause] of [
    [`http://127.0.0.1:${await freePort()}`, 'Nothing listens'],
    [`https://127.0.0.1:${await listenWithOwnCertificate()}`, 'is not trusted'],
    [`https://127.0.0.1:${await portOf(createServer())}`, 'does not speak TLS'],
    [`http://127.0.0.1:${await portOf(createServer((request) => request.socket.destroy()))}`, 'closed the connection'],
  ]) {
    const message = await app.evaluate(({ net }, target) => net.fetch(target).catch((error) => error.message), url);
    expect(causeOf(url, new Error(message))).toContain(cause);
  }
});

test('a URL without its scheme is named', async () => {
  const { cause } = await check(userWith(), { url: `localhost:${await freePort()}/mcp` });
  expect(cause).toMatch(/http\S* or https/);
});

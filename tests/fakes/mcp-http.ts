import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { listen, sendJson } from './loopback.ts';

/** For addresses that a server under test supplies, so that none leaves the machine. */
export function loopbackFetch(url, init) {
  const isLocal = ['localhost', '127.0.0.1'].includes(new URL(url).hostname);
  return isLocal ? fetch(url, init) : Promise.reject(new Error(`${url} is not on loopback`));
}

/** A browser whose user agrees to everything. */
export async function browse(url) {
  const response = await loopbackFetch(url, { redirect: 'manual' });
  await response.text();
  if (response.headers.has('location')) await browse(new URL(response.headers.get('location'), url));
}

export const event = (message) => `event: message\ndata: ${JSON.stringify({ jsonrpc: '2.0', ...message })}\n\n`;

export function openStream(response) {
  response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
  return response;
}

export const textResult = (text) => ({ content: [{ type: 'text', text }] });

const MODERN = '2026-07-28';
const complete = { resultType: 'complete', ttlMs: 0, cacheScope: 'private' };

/**
 * A remote server that a test can bend, also while it runs.
 * `kind`: `sessions` (streamable HTTP, old protocol), `modern`, `sse` or `minimal`.
 * `intercept(exchange)` sees each request first, and returns true when it has dealt with it.
 */
export async function startMcpServer(kind = 'sessions', options = {}) {
  const fake = {
    kind,
    tools: ['echo'],
    hasStream: true,
    requests: [],
    /** The calls that were run. */
    calls: [],
    sessions: new Map(),
    streams: new Set(),
    /** Every response that has not ended. */
    open: new Set(),
    methods: () => fake.requests.map(({ method, message }) => message?.method ?? method),
    notify(method) {
      for (const stream of fake.streams) stream.write(event({ method }));
    },
    dropStreams() {
      for (const stream of fake.streams) stream.destroy();
    },
    ...options,
  };
  const keep = (response) => {
    fake.streams.add(openStream(response).on('close', () => fake.streams.delete(response)));
    return response;
  };
  const capabilities = { tools: { listChanged: true } };

  function answer({ id, method, params }) {
    const reply = (result) => ({ jsonrpc: '2.0', id, result: { ...(fake.kind === 'modern' && complete), ...result } });
    if (method === 'tools/list')
      return reply({ tools: fake.tools.map((name) => ({ name, inputSchema: { type: 'object' } })) });
    if (method === 'tools/call') {
      fake.calls.push(params.name);
      const said = params.arguments.bytes ? 'x'.repeat(params.arguments.bytes) : (params.arguments.text ?? 'done');
      return reply(fake.kind === 'minimal' ? { output: said } : textResult(said));
    }
    if (fake.kind === 'modern' && method === 'server/discover')
      return reply({ supportedVersions: [MODERN], capabilities });
    if (fake.kind === 'sessions' || fake.kind === 'sse') {
      if (method === 'ping') return reply({});
      const serverInfo = { name: 'fake', version: '1' };
      if (method === 'initialize') return reply({ protocolVersion: '2025-06-18', capabilities, serverInfo });
    }
    return { jsonrpc: '2.0', id, error: { code: -32601, message: 'Method not found' } };
  }

  const refuse = (response, status, message, fields = {}) =>
    sendJson(response, status, { jsonrpc: '2.0', id: null, error: { code: -32000, message, ...fields } });

  const kinds = {
    sessions({ method, headers, message, response }) {
      const session = headers['mcp-session-id'];
      if (message?.method === 'initialize') {
        if (session) return refuse(response, 400, 'Already initialized');
        const id = randomUUID();
        fake.sessions.set(id, true);
        return sendJson(response, 200, answer(message), { 'mcp-session-id': id });
      }
      if (!session) return refuse(response, 400, 'Bad Request: Server not initialized');
      if (!fake.sessions.has(session)) return refuse(response, 404, 'Session not found');
      if (method === 'GET') return fake.hasStream ? keep(response) : response.writeHead(405).end();
      if (method === 'DELETE') fake.sessions.delete(session);
      if (message?.id === undefined) return response.writeHead(202).end();
      return fake.json ? sendJson(response, 200, answer(message)) : openStream(response).end(event(answer(message)));
    },
    modern({ method, headers, message, response }) {
      if (method !== 'POST') return response.writeHead(405).end();
      if (headers['mcp-protocol-version'] !== MODERN) {
        return refuse(response, 400, 'Unsupported', { code: -32022, data: { supported: [MODERN] } });
      }
      if (message.id === undefined) return response.writeHead(202).end();
      if (message.method !== 'subscriptions/listen') return sendJson(response, 200, answer(message));
      const params = { ...message.params, _meta: { 'io.modelcontextprotocol/subscriptionId': message.id } };
      return keep(response).write(event({ method: 'notifications/subscriptions/acknowledged', params }));
    },
    sse({ method, url, message, response }) {
      if (method === 'GET') {
        const id = randomUUID();
        fake.sessions.set(id, { stream: keep(response).on('close', () => fake.sessions.delete(id)) });
        return response.write(`event: endpoint\ndata: /messages?session=${id}\n\n`);
      }
      if (url.pathname !== '/messages') return response.writeHead(405).end();
      const session = fake.sessions.get(url.searchParams.get('session'));
      if (!session) return response.writeHead(404).end('Session not found');
      session.initialized ||= message.method === 'initialize';
      if (!session.initialized) return response.writeHead(500).end('No handshake');
      if (message.id !== undefined) session.stream.write(event(answer(message)));
      return response.writeHead(202).end();
    },
    minimal({ message, response }) {
      return message?.id === undefined ? response.writeHead(500).end() : sendJson(response, 200, answer(message));
    },
  };

  const server = createServer(async (request, response) => {
    fake.open.add(response.on('close', () => fake.open.delete(response)));
    const body = await text(request).catch(() => '');
    const { method, headers } = request;
    const message = body.startsWith('{') ? JSON.parse(body) : undefined;
    const exchange = { method, headers, body, message, response, url: new URL(request.url, fake.origin) };
    fake.requests.push(exchange);
    if (await fake.intercept?.(exchange)) return;
    if (['/mcp', '/messages'].includes(exchange.url.pathname)) kinds[fake.kind](exchange);
    else response.writeHead(404).end('Not found');
  });
  const listening = await listen(server);
  return Object.assign(fake, listening, { url: `${listening.origin}/mcp` });
}

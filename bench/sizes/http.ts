// `tooldeck serve` with 50 discovered servers of ten tools each, through its routes.
import assert from 'node:assert/strict';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { createParser } from 'eventsource-parser';
import { MAX_KEPT_EVENTS } from '../../electron/http/limits.ts';
import { startFakeModels } from '../../tests/fakes/models/index.ts';
import { puppet } from '../../tests/support/servers.ts';
import { benchUser, tooldeck } from '../support/home.ts';
import { inChunks, medianTime, serve, serversWithTools, TOOLS_EACH } from '../support/outside.ts';
import { median, timed } from '../support/report.ts';
import { markdown } from '../support/text.ts';

const RUNS = 3;
const QUICK_RUNS = 11;

const countOwn = (named) => named.filter(({ name }) => name.startsWith('server-')).length;

/** Opens an event stream. `data` gives what came, up to the event that `isLast` knows by its data and id. */
async function listen(server, path, isLast, headers = {}) {
  const response = await server.open('GET', path, undefined, headers);
  const { promise, resolve, reject } = Promise.withResolvers();
  const all = [];
  const parser = createParser({
    onEvent({ data, id }) {
      all.push(JSON.parse(data));
      if (!isLast(all.at(-1), Number(id))) return;
      resolve(all);
      response.destroy();
    },
  });
  response.setEncoding('utf8').on('data', parser.feed).on('error', reject);
  return { data: promise };
}

async function measureStart(user, servers) {
  const runs = [];
  for (let round = 0; round < RUNS; round++) {
    const startedAt = performance.now();
    await using server = await serve(user);
    const printed = performance.now() - startedAt;
    const snapshot = await timed(async () =>
      assert.equal(countOwn((await server.send('POST', '/rpc/app.snapshot')).value.servers), servers),
    );
    runs.push({ printed, snapshot });
  }
  return {
    '`serve` to the printed URL, 50 servers': median(runs.map(({ printed }) => printed)),
    "The page's first snapshot, 50 servers": median(runs.map(({ snapshot }) => snapshot)),
  };
}

async function measureLists(server, servers) {
  const client = new Client({ name: 'bench', version: '1' });
  const requestInit = { headers: server.headers };
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', server.origin), { requestInit }));
  const figures = {
    '`/api/help`, 500 tools': await medianTime(RUNS, async () =>
      assert.equal(countOwn((await server.send('GET', '/api/help')).tools), servers * TOOLS_EACH),
    ),
    '`/mcp` list, 500 tools': await medianTime(RUNS, async () =>
      assert.equal(countOwn((await client.listTools()).tools), servers * TOOLS_EACH),
    ),
    '`/mcp` call, among 500 tools': await medianTime(101, async () => {
      const { content } = await client.callTool({ name: 'last__echo', arguments: { message: 'hi' } });
      assert.equal(content[0].text, 'hi');
    }),
  };
  await client.close();
  return figures;
}

async function measureWebhook(server, scale) {
  const message = 'x'.repeat(100_000 * scale);
  const length = 1_000_000 * scale;
  const sessions = [];
  const figures = {
    'A webhook call, a 100 KB body': await medianTime(QUICK_RUNS, async () =>
      assert.equal((await server.webhook('big', 'last:whoami', { message })).data.text, 'last'),
    ),
    'A webhook call, a 1 MB result': await medianTime(QUICK_RUNS, async () =>
      assert.equal((await server.webhook('big', 'last:big', { length })).data.text.length, length),
    ),
  };
  await server.send('DELETE', `/api/session/${(await server.webhook('big', 'last:whoami')).mcp_session_id}`);
  figures['Creating 100 sessions'] = await timed(async () => {
    while (sessions.length < 100 * scale) sessions.push((await server.send('POST', '/api/session')).sessionId);
  });
  for (const id of sessions) assert.ok((await server.send('DELETE', `/api/session/${id}`)).success);
  return figures;
}

async function measureStreams(server, scale) {
  const events = 1000 * scale;
  const isLast = (_, id) => id === events;
  let path = '';
  async function stream(readers) {
    const { sessionId } = await server.send('POST', '/api/session');
    path = `/api/sse/${sessionId}`;
    const streams = await Promise.all(Array.from({ length: readers }, () => listen(server, path, isLast)));
    for (let call = 0; call < events / 2; call++) await server.webhook(sessionId, 'last:echo', { message: 'hi' });
    for (const { data } of streams) assert.equal((await data).length, events);
  }
  return {
    'An SSE stream of 1,000 events, with the 500 calls that make them': await timed(() => stream(1)),
    'The same with 10 readers': await timed(() => stream(10)),
    'Its resume, with the 1,000 events that a session keeps': await medianTime(QUICK_RUNS, async () => {
      const { data } = await listen(server, path, isLast, { 'last-event-id': '0' });
      assert.equal((await data).length, MAX_KEPT_EVENTS.afterIt);
    }),
  };
}

async function measureAnswer(server, fake, scale) {
  const answer = markdown(40_000 * scale);
  fake.always({ text: inChunks(answer) });
  const isLast = (batch) => Array.isArray(batch) && batch.some(({ type }) => type === 'done' || type === 'error');
  return {
    "A 40 KB answer in 4,000 chunks, through the browser's route": await medianTime(RUNS, async () => {
      const { data } = await listen(server, '/rpc/events', isLast);
      assert.ok((await server.send('POST', '/rpc/chats.send', { text: 'Write' })).ok);
      const pieces = (await data).flat().filter(({ type }) => type === 'text');
      assert.equal(pieces.map(({ text }) => text).join(''), answer);
    }),
  };
}

export async function measure(scale) {
  const servers = 50 * scale;
  const fake = await startFakeModels();
  try {
    using user = benchUser({ env: fake.env('gemini') });
    user.writeServers({ ...serversWithTools(user, servers), last: puppet({ name: 'last' }) });
    await tooldeck(user, 'tools');
    const start = await measureStart(user, servers);
    await using server = await serve(user);
    return {
      ...start,
      ...(await measureLists(server, servers)),
      ...(await measureWebhook(server, scale)),
      ...(await measureStreams(server, scale)),
      ...(await measureAnswer(server, fake, scale)),
    };
  } finally {
    await fake.close();
  }
}

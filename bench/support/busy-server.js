// An MCP server with as much to say as its JSON argument asks: `tools`, `linesPerSecond`, and `http` in place of stdio.
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';

const { tools = 1, linesPerSecond = 0, http = false } = JSON.parse(process.argv[2] ?? '{}');
const PAGE_SIZE = 100;
const TICK_MS = 10;

const tool = (index) => ({
  name: `say_${index}`,
  description: `Answers with a text of the given length. This is tool number ${index} of a server that has many.`,
  inputSchema: {
    type: 'object',
    properties: {
      length: { type: 'integer', description: 'How many characters to answer with' },
      tone: { type: 'string', enum: ['plain', 'warm', 'curt'], description: 'How the answer should sound' },
    },
    required: ['length'],
  },
});

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'busy', version: '1' },
  }),
  'tools/list'({ cursor = '0' } = {}) {
    const [start, end] = [Number(cursor), Math.min(Number(cursor) + PAGE_SIZE, tools)];
    const page = Array.from({ length: end - start }, (_, index) => tool(start + index));
    return { tools: page, nextCursor: end < tools ? String(end) : undefined };
  },
  'tools/call': ({ arguments: { length } }) => ({
    content: [{ type: 'text', text: ''.padEnd(length, 'A line of the "result".\n') }],
  }),
};

function answer({ id, method, params }) {
  const outcome = methods[method]
    ? { result: methods[method](params) }
    : { error: { code: -32601, message: 'Unknown' } };
  return JSON.stringify({ jsonrpc: '2.0', id, ...outcome });
}

if (http) {
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const message = await json(request);
    if (message.id === undefined) return response.writeHead(202).end();
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`data: ${answer(message)}\n\n`);
  }).listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/mcp`));
}

if (linesPerSecond) {
  const startedAt = Date.now();
  let logged = 0;
  setInterval(() => {
    const due = ((Date.now() - startedAt) * linesPerSecond) / 1000;
    while (logged < due) process.stderr.write(`${++logged} INFO handled a request for /items/${logged} in 3 ms\n`);
  }, TICK_MS);
}

for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  if (message.id !== undefined) console.log(answer(message));
}
process.exit();

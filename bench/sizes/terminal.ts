// Each figure is a whole `tooldeck` command, from the start of the launcher to its exit.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { startFakeModels } from '../../tests/fakes/models/index.ts';
import { puppet } from '../../tests/support/servers.ts';
import { addChats, benchUser, launcher, tooldeck } from '../support/home.ts';
import { inChunks, medianTime, serversWithTools, TOOLS_EACH } from '../support/outside.ts';
import { markdown } from '../support/text.ts';

const RUNS = 3;

const count = (text, pattern) => text.match(pattern)?.length ?? 0;

/** What the command prints. Its stdin is closed, or `run` would wait a second for it. */
async function outputOf(user, args, input = '') {
  const running = tooldeck(user, ...args);
  running.child.stdin.end(input);
  return (await running).stdout;
}

const timeCommand = (user, args, check, runs = RUNS) => medianTime(runs, async () => check(await outputOf(user, args)));

async function listOfGateway(user) {
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(new StdioClientTransport({ command: 'node', args: [launcher, 'gateway'], env: user.env }));
  const { tools } = await client.listTools();
  await client.close();
  return tools;
}

async function measureServers(scale) {
  const size = 50 * scale;
  using user = benchUser();
  const servers = serversWithTools(user, size);
  const file = join(user.folder, 'mcp.json');
  writeFileSync(file, JSON.stringify({ mcpServers: servers }));
  const hasLines = (lines) => (output) => assert.equal(count(output, /^server-/gm), lines);
  const dryRun = await timeCommand(user, ['add', file, '--dry-run'], hasLines(size));

  user.writeServers(servers);
  const hasAllTools = hasLines(size * TOOLS_EACH);
  return {
    '`add --dry-run`, 50 servers': dryRun,
    '`tools`, which discovers 50 servers': await timeCommand(user, ['tools'], hasAllTools, 1),
    '`servers`, 50 servers': await timeCommand(user, ['servers'], hasLines(size)),
    '`tools`, 500 tools': await timeCommand(user, ['tools'], hasAllTools),
    '`tools QUERY`, 500 tools': await timeCommand(user, ['tools', 'checked report'], (output) =>
      assert.equal(count(output, /\n/g), 10),
    ),
    '`gateway` and its first list, 500 tools': await medianTime(RUNS, async () => {
      const tools = await listOfGateway(user);
      assert.equal(tools.filter(({ name }) => name.startsWith('server-')).length, size * TOOLS_EACH);
    }),
    '`secret set`, 50 servers': await medianTime(RUNS, async (round) =>
      assert.match(await outputOf(user, ['secret', 'set', `server-${round}`, 'TOKEN'], 'bench-secret'), /^Stored/),
    ),
    '`remove`, 50 servers': await medianTime(RUNS, async (round) =>
      assert.match(await outputOf(user, ['remove', `server-${round}`]), /^Removed/),
    ),
  };
}

async function measureAnswers(scale, fake) {
  using user = benchUser({ servers: { a: puppet() }, env: fake.env('gemini') });
  await tooldeck(user, 'tools');
  const length = 1_000_000 * scale;
  const answer = markdown(40_000 * scale);
  fake.always({ text: inChunks(answer) });
  return {
    '`call`, a 1 MB result': await timeCommand(user, ['call', 'a:big', JSON.stringify({ length })], (output) =>
      assert.equal(output.length, length + 1),
    ),
    '`run`, a 40 KB answer in 4,000 chunks': await timeCommand(user, ['run', 'Write'], (output) =>
      assert.equal(output, answer),
    ),
    '`run --json`, the same': await timeCommand(user, ['run', 'Write', '--json'], (output) =>
      assert.equal(JSON.parse(output.trim().split('\n').at(-1)).text, answer),
    ),
  };
}

async function measureChats(scale, fake) {
  const [chats, messages] = [1000 * scale, 200 * scale];
  using user = benchUser({ env: fake.env('gemini') });
  const question = [{ type: 'text', text: 'A rare walrus' }];
  addChats(user, [
    ...Array.from({ length: chats - 1 }, (_, index) => ({
      title: `Chat ${index}`,
      messages: [index % 10 ? 10 : question, 60],
    })),
    { title: 'Chat, the long one', messages: Array.from({ length: messages }, (_, at) => (at % 2 ? 120 : 15)) },
  ]);
  const [{ id }] = JSON.parse(await outputOf(user, ['chats', 'long one', '--json']));
  const hasChats = (expected) => (output) => assert.equal(count(output, / {2}Chat/g), expected);
  fake.always('Done.');
  return {
    '`chats`, 1,000 chats': await timeCommand(user, ['chats'], hasChats(chats)),
    '`chats QUERY`, 1,000 chats': await timeCommand(user, ['chats', 'walrus'], hasChats(chats / 10)),
    '`export`, 200 messages': await timeCommand(user, ['export', id], (output) =>
      assert.equal(count(output, /^## /gm), messages),
    ),
    '`run --continue`, 200 messages': await timeCommand(
      user,
      ['run', '--continue', '--model', fake.model('gemini'), 'Go on'],
      () => assert.ok(fake.requests.at(-1).messages.length > messages),
    ),
  };
}

export async function measure(scale) {
  const fake = await startFakeModels();
  try {
    return {
      ...(await measureServers(scale)),
      ...(await measureAnswers(scale, fake)),
      ...(await measureChats(scale, fake)),
    };
  } finally {
    await fake.close();
  }
}

import { expect, test } from 'vitest';
import { newUser } from '../support/home.ts';
import { startHost } from '../support/host.ts';
import { puppet } from '../support/servers.ts';

/** A server whose first page has the tools `first` and an empty cursor, which it answers with `second`. */
function paged(first, second) {
  const script = `
    const page = (names) => ({ tools: names.map((name) => ({ name, inputSchema: { type: 'object' } })) });
    const [first, second] = ${JSON.stringify([first, second])};
    require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { id, method, params } = JSON.parse(line);
      const result = {
        initialize: { protocolVersion: '2025-11-25', capabilities: { tools: {} } },
        'tools/list': params?.cursor === '' ? second && page(second) : { ...page(first), nextCursor: '' },
      }[method];
      const reply = result ? { result } : { error: { code: -32602, message: 'Refused' } };
      if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
    });`;
  return { command: 'node', args: ['-e', script] };
}

test.each([
  ['leads to the next page', ['one'], ['two'], ['a:one', 'a:two']],
  ['that is refused ends the list', ['one'], null, ['a:one']],
  ['that is refused ends an empty list', [], null, []],
])('an empty cursor %s', async (_name, first, second, names) => {
  const host = startHost(newUser({ servers: { a: paged(first, second) } }));
  expect((await host.request('servers.connect', { name: 'a' })).state.status).toBe('ready');
  expect((await host.request('servers.tools', { name: 'a' })).map(({ name }) => name)).toEqual(names);
});

test('pages past the limit are left out, with a note', async () => {
  const tools = Array.from({ length: 1001 }, (_, index) => ({ name: `t${index}`, inputSchema: { type: 'object' } }));
  const host = startHost(newUser({ servers: { a: puppet({ tools, pageSize: 1 }) } }));
  expect((await host.request('servers.connect', { name: 'a' })).toolCount).toBe(1000);
  expect(await host.log('a')).toEqual(['tools/list has more than 1000 pages. The rest are left out.']);
});

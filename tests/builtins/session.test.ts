import { expect, test } from 'vitest';
import { cli } from '../support/cli.ts';
import { newUser } from '../support/home.ts';
import { startChat } from '../support/host.ts';
import { startBuiltins } from './support.ts';

test('values keep their types', async () => {
  const { data, refusal } = startBuiltins();
  for (const value of [0, '0', false, null, '', [1, 'a'], { nested: { a: 1.5 } }]) {
    await data('session:set', { key: '__proto__', value });
    expect(await data('session:get', { key: '__proto__' })).toEqual({ key: '__proto__', found: true, value });
  }
  expect(await data('session:list')).toEqual({ keys: ['__proto__'] });
  expect(await data('session:delete', { key: '__proto__' })).toMatchObject({ deleted: true });
  expect(await data('session:get', { key: '__proto__' })).toMatchObject({ found: false, value: null });
  expect(await refusal('session:set', { key: 'a' })).toContain('value');
  expect(await refusal('session:set', { key: 'a\0b', value: 1 })).toContain('NUL');
  expect(await refusal('session:set', { key: 'a', value: 'x'.repeat(11 * 1024 * 1024) })).toContain('10 MiB');
});

test('each chat has its own values, and keeping one does not ask', async () => {
  const { fake, turn } = await startChat();
  const get = { calls: [{ name: 'session:get', arguments: { key: 'n' } }] };
  fake.reply({ calls: [{ name: 'session:set', arguments: { key: 'n', value: 7 } }] }, 'Kept.', get, '.', get, '.');
  const { chatId } = await turn('Keep 7.');
  await turn('What is n?', { chatId });
  expect(fake.requests.at(-1).toolResults.at(-1).text).toBe('7');
  await turn('What is n?');
  expect(fake.requests.at(-1).toolResults.at(-1).text).toContain('Nothing is kept');
});

test('terminal calls share their values', async () => {
  const user = newUser();
  await cli(user, 'call', 'session:set', '{"key": "n", "value": [7]}');
  expect((await cli(user, 'call', 'session:get', '{"key": "n"}')).stdout.trim()).toBe('[7]');
});

import { afterEach, expect, test, vi } from 'vitest';
import { MAX_SESSIONS } from './limits.ts';
import { Sessions } from './sessions.ts';

const MINUTE = 60_000;

afterEach(() => vi.useRealTimers());

test('a session ends after 30 idle minutes, and never during a call', async () => {
  vi.useFakeTimers();
  const ended = [];
  const sessions = new Sessions((session) => ended.push(session));
  for (const id of ['idle', 'used', 'busy']) sessions.add(id, id);
  const call = Promise.withResolvers();
  const busy = sessions.use('busy', () => call.promise);

  vi.advanceTimersByTime(29 * MINUTE);
  await sessions.use('used', () => {});
  vi.advanceTimersByTime(2 * MINUTE);
  expect(ended).toEqual(['idle']);
  await expect(sessions.use('idle', () => {})).rejects.toMatchObject({ status: 404 });

  call.resolve();
  await busy;
  vi.advanceTimersByTime(30 * MINUTE);
  expect(ended).toEqual(['idle', 'used', 'busy']);
});

test('room is made by ending the session that has been idle longest, and never one in use', async () => {
  vi.useFakeTimers();
  const ended = [];
  const sessions = new Sessions((session) => ended.push(session));
  for (let number = 0; number < MAX_SESSIONS; number++) {
    sessions.makeRoom();
    sessions.add(`s${number}`, number);
  }
  sessions.hold('s0');
  await sessions.use('s1', () => {});
  sessions.makeRoom();
  expect(ended).toEqual([2]);
});

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { run } from '../support/cached.ts';
import { launcher, startCli } from '../support/cli.ts';
import { newUser } from '../support/home.ts';
import { processesOf, puppet } from '../support/servers.ts';

const BIG = ['call', 'a:big', '{"length": 3000000}'];

/** `"$@"` in the line is the command. */
const inShell = (user, line, ...args) =>
  run('bash', ['-o', 'pipefail', '-c', line, 'bash', 'node', launcher, ...args], { env: user.env });

test('a result that cannot be written is a failure, and a reader that has had enough is none', async () => {
  const user = newUser({ servers: { a: puppet() } });
  await expect(inShell(user, '"$@" > /dev/full', 'servers')).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^The output could not be written: .*no space left/),
  });
  expect(await inShell(user, '"$@" | head -c 3', ...BIG)).toEqual({ stdout: 'xxx', stderr: '' });
});

test('a long error reaches a slow reader whole', async () => {
  const user = newUser({ servers: { a: puppet() } });
  const result = { isError: true, content: [{ type: 'text', text: 'x'.repeat(3_000_000) }] };
  const ran = await startCli(user, ['call', 'a:reply', '-'], { input: JSON.stringify({ result }) }).finished;
  expect([ran.code, ran.stderr.length]).toEqual([1, 3_000_001]);
});

test('Ctrl-C ends a command whose reader has stopped reading', async () => {
  const user = newUser({ servers: { a: puppet() } });
  const child = spawn('node', [launcher, ...BIG], { env: user.env });
  onTestFinished(() => void child.stdout.destroy());
  await once(child.stdout, 'readable');
  child.kill('SIGINT');
  await expect.poll(() => child.exitCode).toBe(130);
  await expect.poll(() => processesOf(user)).toEqual([]);
});

test("a command's arguments are never the program's own options", async () => {
  const { code, stdout } = await startCli(newUser(), ['add', 'npx some-server', '--name', '-V', '--dry-run', '--json'])
    .finished;
  expect([code, JSON.parse(stdout).servers[0].name]).toEqual([0, '-V']);
});

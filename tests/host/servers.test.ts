import { appendFileSync, copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { newUser, tempFolder } from '../support/home.ts';
import { startHost } from '../support/host.ts';
import { fixture, processesOf, published, puppet, readJournal } from '../support/servers.ts';

const journalPath = () => join(tempFolder(), 'journal');
const starts = (journal) => readJournal(journal).filter((line) => line === 'start').length;
const toolNames = async (host) => (await host.request('tools.list', { wait: true })).map(({ name }) => name);

describe('lazy start', () => {
  test('a discovered server is stopped again, and the next launch lists its tools without starting it', async () => {
    const journal = journalPath();
    const user = newUser({ servers: { a: puppet({ journal }) } });
    const first = startHost(user);
    expect(await first.server('a')).toMatchObject({ state: { status: 'idle' }, toolCount: null });
    expect(await toolNames(first)).toContain('a:echo');
    await expect.poll(() => processesOf(user)).toEqual([]);
    await first.close();

    const second = startHost(user);
    second.activate();
    expect(await toolNames(second)).toContain('a:echo');
    expect(starts(journal)).toBe(1);
    const pid = await second.call('a:whoami');
    expect(await second.call('a:whoami')).toBe(pid);
    expect(starts(journal)).toBe(2);
    // The cached verdict spares the second start its probe.
    expect(readJournal(journal).filter((line) => line === 'server/discover')).toHaveLength(1);
  });

  test('an edited script is discovered again, and an edited data file is not', async () => {
    const [script, data, journal] = ['server.mjs', 'data.json', 'journal'].map((name) => join(tempFolder(), name));
    copyFileSync(fixture('puppet.js'), script);
    const user = newUser({ servers: { a: { command: 'node', args: [script, JSON.stringify({ journal }), data] } } });
    const launch = async () => {
      const host = startHost(user);
      await toolNames(host);
      await host.close();
      return starts(journal);
    };
    expect(await launch()).toBe(1);
    writeFileSync(data, '{}');
    expect(await launch()).toBe(1);
    appendFileSync(script, '\n');
    expect(await launch()).toBe(2);
  });

  test('a failed discovery is remembered, and --check tries again', async () => {
    const journal = journalPath();
    const user = newUser({ servers: { a: { command: 'sh', args: ['-c', `echo start >> ${journal}; exit 1`] } } });
    const first = startHost(user);
    await toolNames(first);
    await first.close();
    const tried = starts(journal);

    const second = startHost(user);
    await toolNames(second);
    expect((await second.server('a')).state.status).toBe('failed');
    expect(starts(journal)).toBe(tried);
    await second.request('servers.list', { check: true });
    expect(starts(journal)).toBeGreaterThan(tried);
  });

  test('a check reports every server as ready, and leaves running only the one in use', async () => {
    const user = newUser({ servers: { a: puppet(), b: puppet(), used: puppet() } });
    const host = startHost(user);
    const pid = await host.call('used:whoami');
    const checked = await host.request('servers.list', { check: true });
    expect(new Set(checked.map(({ state }) => state.status))).toEqual(new Set(['ready']));
    await expect.poll(() => processesOf(user)).toHaveLength(1);
    expect(await host.call('used:whoami')).toBe(pid);
  });

  test('calls that come together start it once', async () => {
    const journal = journalPath();
    const host = startHost(newUser({ servers: { a: puppet({ journal }) } }));
    const pids = await Promise.all([host.call('a:whoami'), host.call('a:whoami'), host.call('a:whoami')]);
    expect(new Set(pids).size).toBe(1);
    expect(starts(journal)).toBe(1);
  });

  test('servers that hang or fail delay no other, and a slow one is not killed', async () => {
    const [gate, journal] = [journalPath(), journalPath()];
    const slow = Object.fromEntries([1, 2, 3, 4].map((n) => [`slow${n}`, puppet({ startAfter: gate, journal })]));
    const host = startHost(newUser({ servers: { ...slow, broken: { command: 'no-such-command' }, good: puppet() } }));
    host.activate();
    await expect.poll(async () => (await host.server('good')).toolCount).toBeGreaterThan(0);
    expect(await host.call('good:echo', { message: 'hi' })).toBe('hi');
    expect((await host.server('slow1')).state.status).toBe('starting');
    expect((await host.server('broken')).state.problem.cause).toContain('no-such-command');

    writeFileSync(gate, '');
    expect(await toolNames(host)).toEqual(expect.arrayContaining(['slow1:echo', 'slow4:echo']));
    expect(starts(journal)).toBe(4);
  });

  test('a start that takes too long fails with its limit', async () => {
    const host = startHost(newUser({ servers: { a: puppet({ startAfter: journalPath() }, { startTimeoutMs: 200 }) } }));
    await expect(host.call('a:echo')).rejects.toThrow('0.2 s');
  });
});

describe('crashes', () => {
  test('a crash fails the call with its cause, never repeats it, and the next call starts the server again', async () => {
    const journal = journalPath();
    const host = startHost(newUser({ servers: { a: puppet({ journal }) } }));
    const bystander = expect(host.call('a:hang')).rejects.toThrow('code 3');
    await expect(host.call('a:crash')).rejects.toThrow(/code 3.*the puppet broke/);
    await bystander;
    expect((await host.server('a')).state).toMatchObject({
      status: 'idle',
      problem: { log: expect.stringMatching(/puppet broke/) },
    });
    expect(await host.call('a:echo', { message: 'back' })).toBe('back');
    expect(readJournal(journal).filter((line) => line === 'tools/call crash')).toHaveLength(1);
  });

  test('an eager server restarts by itself, until five quick failures make it failed', async () => {
    const host = startHost(newUser({ servers: { a: puppet({}, { start: 'eager' }) } }));
    host.activate();
    await host.untilState('a', 'ready');
    await expect(host.call('a:crash')).rejects.toThrow();
    await host.untilState('a', 'ready');
    for (let crash = 2; crash <= 5; crash++) await expect(host.call('a:crash')).rejects.toThrow('code 3');
    expect((await host.server('a')).state).toMatchObject({
      status: 'failed',
      problem: { cause: expect.stringMatching(/5 times/) },
    });
    await expect(host.call('a:whoami')).rejects.toThrow('5 times');

    await host.request('servers.restart', { name: 'a' });
    await host.untilState('a', 'ready');
  });
});

describe('the environment', () => {
  test('a server gets a small base set, its own variables, its arguments unchanged and the home as folder', async () => {
    const odd = ['a b', '"quoted"', '$HOME', '; rm -rf x', '', '~'];
    const entry = puppet({}, { env: { OWN: '${GIVEN}-${UNSET:-fallback}', PORT: 8080 } });
    entry.args.push(...odd);
    const user = newUser({
      servers: { a: entry },
      env: { OTHER_KEY: 'test-key-2', GIVEN: 'given', ELECTRON_RUN_AS_NODE: '1' },
    });
    const { env, cwd, args } = JSON.parse(await startHost(user).call('a:launch'));
    expect(env).toMatchObject({ OWN: 'given-fallback', PORT: '8080', HOME: user.folder });
    for (const name of ['OTHER_KEY', 'GIVEN', 'ELECTRON_RUN_AS_NODE', 'TOOLDECK_HOME'])
      expect(env[name]).toBeUndefined();
    expect({ cwd, args }).toEqual({ cwd: user.folder, args: odd });
  });

  test('envFile is read relative to the folder, and env wins over it', async () => {
    const cwd = tempFolder();
    writeFileSync(join(cwd, '.env'), '\uFEFFA=file\r\nB="two words"\r\n');
    const host = startHost(newUser({ servers: { a: puppet({}, { cwd, envFile: '.env', env: { A: 'entry' } }) } }));
    expect(JSON.parse(await host.call('a:launch'))).toMatchObject({ cwd, env: { A: 'entry', B: 'two words' } });
  });

  test('with a minimal PATH, a command that only the shell profile adds is found, also by its children', async () => {
    const user = newUser({ servers: { a: { command: 'my-server' } }, env: { PATH: '/usr/bin:/bin' } });
    const bin = join(user.folder, 'profile-bin');
    mkdirSync(bin);
    writeFileSync(join(bin, 'my-server'), `#!/bin/sh\nexec my-node ${fixture('puppet.js')}\n`, { mode: 0o755 });
    writeFileSync(join(bin, 'my-node'), `#!/bin/sh\nPATH='${process.env.PATH}' exec node "$@"\n`, { mode: 0o755 });
    writeFileSync(join(user.folder, '.profile'), `printf 'Welcome'; PATH="${bin}:$PATH"\n`);
    expect(await startHost(user).call('a:echo', { message: 'found' })).toBe('found');
  });

  test.each(['server.mjs', 'server.mts'])('%s runs on a machine with no Node', async (name) => {
    const script = join(tempFolder(), name);
    const typed = name.endsWith('ts') ? 'const typed: number = 1;\n' : '';
    writeFileSync(script, typed + readFileSync(fixture('puppet.js'), 'utf8'));
    const nothing = tempFolder();
    const user = newUser({ servers: { a: { command: 'node', args: [script, '{}', 'last'] } }, env: { PATH: nothing } });
    writeFileSync(join(user.folder, '.profile'), `PATH=${nothing}\n`);
    const { env, args } = JSON.parse(await startHost(user).call('a:launch'));
    expect(env.PATH).toBe(nothing);
    expect(env.ELECTRON_RUN_AS_NODE).toBeUndefined();
    expect(args).toEqual(['last']);
  });

  test('an unset value needs input, and a secret of that name supplies it', async () => {
    const entry = puppet({}, { env: { A: '${MISSING}', B: '${secret:TOKEN}' } });
    const host = startHost(newUser({ servers: { a: entry } }));
    await expect(host.call('a:launch')).rejects.toThrow('MISSING, TOKEN');
    expect((await host.server('a')).state).toMatchObject({ status: 'needs-input', needs: ['MISSING', 'TOKEN'] });
    await host.request('servers.save', {
      name: 'a',
      previousName: 'a',
      entry,
      secrets: { MISSING: 'one', TOKEN: '$&${A}' },
    });
    expect(JSON.parse(await host.call('a:launch')).env).toMatchObject({ A: 'one', B: '$&${A}' });
  });

  test('a token that a server prints is in no log, event or error', async () => {
    const entry = { command: 'sh', args: ['-c', 'echo "Error: bad $TOKEN" >&2; exit 1'], env: { TOKEN: 'test-key-1' } };
    const user = newUser({ servers: { a: entry } });
    const host = startHost(user);
    const error = await host.call('a:any').catch((thrown) => thrown);
    expect(error.message).toContain('bad ••••••');
    const { state } = await host.server('a');
    const logged = host.events.filter((event) => event.type === 'log');
    expect(JSON.stringify([state, await host.log('a'), logged])).not.toContain('test-key-1');
    await host.close();
    expect(readFileSync(join(user.home, 'tooldeck.db'), 'latin1')).not.toContain('test-key-1');
  });
});

describe('edits', () => {
  test('outside edits apply at once: add, change, disable, remove', async () => {
    const user = newUser();
    const host = startHost(user);
    host.activate();
    user.writeServers({ a: puppet({ name: 'one' }) });
    await expect.poll(async () => (await host.server('a'))?.toolCount).toBeGreaterThan(0);
    expect(await host.call('a:whoami')).toBe('one');

    user.writeServers({ a: puppet({ name: 'two' }) });
    await expect.poll(() => host.call('a:whoami').catch(() => {})).toBe('two');
    user.writeServers({ a: puppet({ name: 'two' }, { disabled: true }) });
    await host.untilState('a', 'disabled');
    await expect.poll(() => processesOf(user)).toEqual([]);
    user.writeServers({});
    await expect.poll(() => host.server('a')).toBeUndefined();
  });

  test('switching a tool off does not restart the server', async () => {
    const host = startHost(newUser({ servers: { a: puppet() } }));
    const pid = await host.call('a:whoami');
    await host.request('servers.switch', { name: 'a', disabledTools: ['echo'] });
    expect(await toolNames(host)).not.toContain('a:echo');
    await expect(host.call('a:echo')).rejects.toThrow('switched off');
    expect(await host.call('a:whoami')).toBe(pid);
  });

  test('an allow list hides every other tool', async () => {
    const host = startHost(newUser({ servers: { a: puppet({}, { enabledTools: ['echo'] }) } }));
    expect((await toolNames(host)).filter((name) => name.startsWith('a:'))).toEqual(['a:echo']);
    expect((await host.server('a')).toolCount).toBe(1);
    await expect(host.call('a:whoami')).rejects.toThrow('switched off');
  });

  test('a broken file keeps its bytes and the last good config, and names the line', async () => {
    const user = newUser({ servers: { a: puppet() } });
    const host = startHost(user);
    host.activate();
    const pid = await host.call('a:whoami');
    const broken = '{\n  "mcpServers": {\n    "a": {"command": "x"\n  }\n}\n';
    writeFileSync(join(user.home, 'servers.json'), broken);
    expect((await host.next('config-problems')).problems[0].cause).toContain('line 5');

    await host.request('settings.update', { theme: 'dark' });
    await expect(host.request('servers.save', { name: 'b', entry: puppet() })).rejects.toThrow('line 5');
    expect(readFileSync(join(user.home, 'servers.json'), 'utf8')).toBe(broken);
    expect(await host.call('a:whoami')).toBe(pid);
    user.writeServers({ a: puppet() });
    expect((await host.next('config-problems')).problems).toEqual([]);
  });

  test('one bad entry fails alone', async () => {
    const host = startHost(newUser({ servers: { bad: { command: 'x', args: 'y' }, 'a:b': puppet(), good: puppet() } }));
    expect((await host.server('bad')).state.problem.cause).toContain('args');
    expect((await host.server('a:b')).state.problem.cause).toContain('":"');
    expect(await host.call('good:echo', { message: 'hi' })).toBe('hi');
  });

  test('a test saves nothing; secrets follow a rename and go with a removal', async () => {
    const user = newUser();
    const host = startHost(user);
    const edit = { name: 'a', entry: puppet({}, { env: { KEY: '${secret:KEY}' } }), secrets: { KEY: 'test-key-1' } };
    expect(await host.request('servers.test', edit)).toMatchObject({ ok: true, tools: expect.any(Array) });
    expect(await host.request('servers.test', { name: 'a', entry: { command: 'nope' } })).toMatchObject({ ok: false });
    expect(await host.server('a')).toBeUndefined();
    expect(processesOf(user)).toEqual([]);

    await host.request('servers.save', edit);
    await expect(host.request('servers.save', { ...edit, secrets: { KEY: 'other' } })).rejects.toThrow('already');
    await host.request('servers.save', { name: 'b', previousName: 'a', entry: edit.entry });
    expect(JSON.parse(await host.call('b:launch')).env.KEY).toBe('test-key-1');
    expect(await host.request('servers.secretNames', { name: 'a' })).toEqual([]);
    expect(readFileSync(join(user.home, 'servers.json'), 'utf8')).not.toContain('test-key-1');
    await host.request('servers.remove', { name: 'b' });
    expect(await host.request('servers.secretNames', { name: 'b' })).toEqual([]);
  });

  test("a built-in server can be switched off, and a user's server of its name replaces it", async () => {
    const host = startHost(newUser({ servers: { basics: puppet() } }));
    expect(await host.server('basics')).toMatchObject({ builtin: false });
    await host.request('servers.switch', { name: 'system', disabled: true });
    expect(await host.server('system')).toMatchObject({ state: { status: 'disabled' }, toolCount: 2 });
    await host.request('servers.remove', { name: 'basics' });
    expect(await host.call('basics:calculate', { expression: '6*7' })).toBe('42');
  });
});

test('the published servers work', async () => {
  const folder = tempFolder();
  writeFileSync(join(folder, 'note.txt'), 'hello');
  const memory = { ...published('memory'), env: { MEMORY_FILE_PATH: join(folder, 'memory.jsonl') } };
  const host = startHost(
    newUser({ servers: { fs: published('filesystem', folder), all: published('everything'), memory } }),
  );
  expect(await host.call('fs:read_text_file', { path: join(folder, 'note.txt') })).toBe('hello');
  expect(await host.call('all:echo', { message: 'hi' })).toContain('hi');
  await host.call('memory:create_entities', { entities: [{ name: 'Oslo', entityType: 'city', observations: [] }] });
  expect(await host.call('memory:read_graph')).toContain('Oslo');
});

import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, onTestFinished } from 'vitest';
import { cli } from '../support/cli.ts';
import { newUser, tempFolder } from '../support/home.ts';
import { fakeModels } from '../support/host.ts';
import { puppet } from '../support/servers.ts';

const mount = (folder) => spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=24m', 'tmpfs', folder]).status === 0;

/** Mounting needs root, on Linux. */
export const canMount = (() => {
  const folder = mkdtempSync(join(tmpdir(), 'tooldeck-'));
  const mounted = mount(folder);
  if (mounted) execFileSync('umount', [folder]);
  rmdirSync(folder);
  return mounted;
})();

/** Puts a small disk of its own under a new home. */
export function mountDisk({ home }) {
  expect(mount(home)).toBe(true);
  onTestFinished(() => void execFileSync('umount', ['--lazy', home]));
  const ballast = join(home, 'ballast');
  return {
    fill: () => void expect(() => writeFileSync(ballast, Buffer.alloc(25 * 2 ** 20))).toThrow('ENOSPC'),
    free: () => rmSync(ballast),
  };
}

/** A user with a server and one chat, called "First words". */
export async function userWithChat({ smallDisk = false } = {}) {
  const fake = await fakeModels();
  fake.always('Fine.');
  const user = newUser({ env: fake.env('gemini') });
  const disk = smallDisk ? mountDisk(user) : undefined;
  user.writeServers({ puppet: puppet() });
  const { chatId } = (await cli(user, 'run', '--json', 'First words')).events().at(-1);
  return { fake, user, disk, chatId, database: join(user.home, 'tooldeck.db') };
}

/** The hash of each file that holds the user's data. */
export const contentsOf = ({ home }) =>
  readdirSync(home)
    .filter((name) => /\.(json|db|key)$/.test(name))
    .map(
      (name) =>
        `${name} ${createHash('sha256')
          .update(readFileSync(join(home, name)))
          .digest('hex')}`,
    );

export function query(database, sql) {
  const sqlite = new DatabaseSync(database, { timeout: 10_000 });
  try {
    return sqlite.prepare(sql).all();
  } finally {
    sqlite.close();
  }
}

export const expectSound = (database) =>
  expect(query(database, 'PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }]);

/** Root ignores file modes, so its commands give up that power first. */
export function heedingModes(user) {
  if (process.getuid() !== 0) return user;
  const bin = tempFolder();
  const node = execFileSync('which', ['node'], { encoding: 'utf8' }).trim();
  const script = `#!/bin/sh\nPATH='${user.env.PATH}' exec setpriv --inh-caps=-all --bounding-set=-dac_override '${node}' "$@"\n`;
  writeFileSync(join(bin, 'node'), script, { mode: 0o755 });
  return { ...user, env: { ...user.env, PATH: `${bin}:${user.env.PATH}` } };
}

/** Returns the function that undoes it. */
export function makeReadOnly({ home }) {
  const undo = () => void execFileSync('chmod', ['-R', 'u+w', home]);
  execFileSync('chmod', ['-R', 'a-w', home]);
  onTestFinished(undo);
  return undo;
}

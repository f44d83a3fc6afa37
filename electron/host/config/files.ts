import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** A missing file reads as empty. */
export const readText = (path: string) => (existsSync(path) ? legacyHookDecode(readFileSync(path), 'utf-8') : '');

export const readEnvFile = (path: string) => parseEnv(readText(path));

/** Atomic, readable by the owner alone, and written through a symlink. */
export async function writePrivate(path: string, text: string) {
  const { default: writeFileAtomic } = await import('write-file-atomic');
  // The library makes one `write` call, and would put in place the part that fitted on a disk that has run full.
  writeFileAtomic.sync(path, '', { mode: 0o600, tmpfileCreated: (temporary) => writeFileSync(temporary, text) });
}

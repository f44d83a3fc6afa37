import { existsSync, rmSync } from 'node:fs';
import { mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Bundle } from '../../contract/candidate.ts';
import type { ServerEntry } from '../../contract/entries.ts';
import { explain, Failure } from '../../contract/failure.ts';

/** Named after its content, so that a new version never overwrites the files of a running one. */
export const bundleFolder = (bundles: string, name: string, { sha256 }: Bundle) =>
  join(bundles, `${name.replace(/[^\w-]+/g, '-').slice(0, 40)}-${sha256.slice(0, 12)}`);

const WITH_CONTENTS = { recursive: true, force: true, maxRetries: 5 };

const removeFolder = (folder: string) => rm(folder, WITH_CONTENTS);

/** It does not yield, because a set-up also fails when Tooldeck is quitting. */
export function discardFolders(folders: string[]) {
  for (const folder of folders) rmSync(folder, WITH_CONTENTS);
}

/** The folder appears whole or not at all. */
export async function unpack(bundle: Bundle, folder: string, signal: AbortSignal) {
  if (existsSync(folder)) return;
  const partial = `${folder}.partial`;
  await removeFolder(partial);
  const made = new Set<string>();
  try {
    for await (const { path, executable, content } of bundle.open()) {
      const target = join(partial, path);
      if (!made.has(dirname(target))) await mkdir(dirname(target), { recursive: true });
      made.add(dirname(target));
      await writeFile(target, content, { mode: executable ? 0o755 : 0o644, signal });
    }
    await rename(partial, folder);
  } catch (error) {
    await removeFolder(partial);
    signal.throwIfAborted();
    throw error instanceof Failure ? error : new Failure(`The bundle could not be unpacked: ${explain(error).cause}`);
  }
}

/** Deletes what was unpacked for an entry that has gone, unless another still uses it. */
export async function releaseBundles(bundles: string, gone: ServerEntry, remaining: ServerEntry[]) {
  const uses = (entry: ServerEntry, name: string) => JSON.stringify(entry).includes(name);
  for (const name of existsSync(bundles) ? await readdir(bundles) : []) {
    const isUnused = /-[\da-f]{12}$/.test(name) && uses(gone, name) && !remaining.some((entry) => uses(entry, name));
    if (isUnused) await removeFolder(join(bundles, name));
  }
}

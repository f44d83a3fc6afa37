import { existsSync, type FSWatcher, realpathSync, watch } from 'node:fs';
import { basename, dirname } from 'node:path';

// Editors save in several steps; read only once they are through.
const SETTLE_MS = 60;

/** Calls back after the files change. It watches their folders, since an atomic save replaces the file itself. */
export function watchFiles(paths: string[], onChange: () => void): () => void {
  let watchers: FSWatcher[] = [];
  let timer: NodeJS.Timeout | undefined;

  function stop() {
    clearTimeout(timer);
    for (const watcher of watchers) watcher.close();
  }

  function start() {
    const targets = paths.flatMap((path) => [path, realPathOf(path)]).map(firstMissingFolderOr);
    const names = new Set(targets.map((path) => basename(path)));
    const folders = new Set(targets.map((path) => dirname(path)));
    watchers = [...folders].flatMap((folder) =>
      watchFolder(folder, (name) => {
        // A folder that is deleted or moved reports its own name, on Windows as a path or by an error.
        if (name && !names.has(name) && basename(name) !== basename(folder)) return;
        clearTimeout(timer);
        timer = setTimeout(settled, SETTLE_MS);
      }),
    );
  }

  function settled() {
    // A symlink may point elsewhere now, and a folder may have come or gone.
    stop();
    start();
    onChange();
  }

  start();
  return stop;
}

function realPathOf(path: string) {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}

/** A build deletes its output folder and makes it again, which only the folder above can tell. */
const firstMissingFolderOr = (path: string): string =>
  dirname(path) === path || existsSync(dirname(path)) ? path : firstMissingFolderOr(dirname(path));

/** None for a folder that is closed to listing, or when the system has run out of watches, which must not stop the app. */
function watchFolder(folder: string, onChange: (name: string | null) => void): FSWatcher[] {
  try {
    return [watch(folder, { persistent: false }, (_kind, name) => onChange(name)).on('error', () => onChange(null))];
  } catch {
    return [];
  }
}

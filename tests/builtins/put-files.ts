import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Gives the folder. A plain object is written as JSON. */
export function putFiles(folder, files, options = {}) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content.constructor === Object ? JSON.stringify(content) : content, options);
  }
  return folder;
}

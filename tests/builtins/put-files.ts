import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export function putFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

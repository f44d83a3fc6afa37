// Makes the README's pictures: node build/tasks.js script tests/window/screenshots.ts
// The model's words are scripted.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startFakeModels } from '../fakes/models/index.ts';
import { openApp } from '../support/app.ts';
import { published } from '../support/servers.ts';
import { repository } from '../support/shared.ts';
import { userIn } from '../support/user.ts';
import { button, fillNewServer, look, send } from './support.ts';

const EARLIER_CHATS = ['Draft the changelog', 'Which dependencies are out of date?', 'Sum up the bug reports'];
const ANSWER = `Two things are open before **Friday's release**. I'll add the second to \`todo.md\`.

| Task | State |
|---|---|
| Migrate the settings file | In review |
| Sign the installer | Not started |`;

const home = mkdtempSync(join(tmpdir(), 'tooldeck-'));
const notes = join(home, 'notes');
mkdirSync(notes);
writeFileSync(join(notes, 'release.md'), '# Friday\n- Migrate the settings file (in review)\n- Sign the installer\n');
const fake = await startFakeModels();
const { app, page, quit } = await openApp(userIn(home, { env: fake.detectEnv('ollama') }));

try {
  await button(page, fake.model('ollama')).click();
  await fillNewServer(page, 'filesystem', published('filesystem', notes));
  await button(page, 'Save').click();
  await page.getByText('read_text_file', { exact: true }).waitFor();
  for (const title of EARLIER_CHATS) {
    await button(page, 'New chat').click();
    fake.reply('Done.');
    await send(page, title);
    await button(page, 'Answer again').waitFor();
  }

  await button(page, 'New chat').click();
  fake.reply(
    { calls: [{ name: 'filesystem:read_text_file', arguments: { path: 'release.md' } }] },
    {
      text: ANSWER,
      calls: [{ name: 'filesystem:write_file', arguments: { path: 'todo.md', content: '- Sign the installer' } }],
    },
  );
  await send(page, 'What is left before the release?');
  await button(page, 'Allow once').click();
  await button(page.getByRole('region', { name: 'filesystem:write_file' }), 'Deny').waitFor();
  await page.getByRole('button', { name: /^Context:/ }).waitFor();
  await page.mouse.move(0, 0);
  await look({ app, page }, 'chat', join(repository, 'docs/images'), ['light', 'dark']);
} finally {
  await quit();
  await fake.close();
  rmSync(home, { recursive: true, force: true });
}

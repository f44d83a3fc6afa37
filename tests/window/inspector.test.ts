import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { launchApp } from '../support/app.ts';
import { newUser, tempFolder } from '../support/home.ts';
import { published, puppet, readJournal } from '../support/servers.ts';
import { listedTool, openServer, savedServers } from './servers-support.ts';
import { button, expect, field, look } from './support.ts';

test('the inspector runs tools, reads resources, gets prompts and shows the traffic', async () => {
  const user = newUser({
    servers: { demo: published('everything'), puppet: puppet({}, { enabledTools: ['echo', 'reply'] }) },
  });
  const opened = await launchApp(user);
  const { page } = opened;
  const result = page.getByRole('region', { name: 'Result' });
  const tab = (name) => page.getByRole('tab', { name }).click();
  const open = (name) => page.getByRole('button', { name: new RegExp(`^${name}`) }).click();

  await openServer(page, 'demo');
  await field(page, 'Filter tools').fill('get-');
  await look(opened, 'tools');
  await open('get-sum');
  await field(page, 'a').fill('40');
  await field(page, 'b').fill('2');
  await button(page, 'Run').click();
  await expect(result).toContainText(/Done\d.*42/);
  await expect(page.locator('.vitals')).toContainText(/Uptime0:00:\d\d.*Memory[\d.]+ MB.*Protocol20\d\d-/);
  await look(opened, 'tool-run');

  await tab('Traffic');
  await field(page, 'Filter messages').fill('tools/call');
  const traffic = page.getByRole('log', { name: 'Traffic' });
  await expect(traffic.locator('[aria-expanded]')).toHaveCount(2);
  await traffic.getByRole('button', { name: /Result tools\/call [\d.]+ m?s/ }).click();
  await expect(traffic.locator('pre')).toContainText('42');
  await field(page, 'Filter messages').fill('');
  await look(opened, 'traffic');
  await tab('Log');
  await field(page, 'Filter lines').fill('stderr');
  await expect(page.getByRole('log', { name: 'Log' })).toContainText('Starting');
  await look(opened, 'log');
  await tab('Tools');
  await expect(field(page, 'a')).toHaveValue('40');
  await open('get-tiny-image');
  await button(page, 'Run').click();
  await expect(result.getByRole('img')).toHaveJSProperty('naturalWidth', 20);

  await tab('Resources');
  await open('Dynamic Text Resource');
  await field(page, 'resourceId').fill('7');
  await button(page, 'Read').click();
  await expect(result).toContainText('Resource 7');
  await look(opened, 'resource');

  await tab('Prompts');
  await open('completable-prompt');
  await field(page, 'department').fill('Eng');
  await page.getByRole('option', { name: 'Engineering' }).click();
  await field(page, 'name').focus();
  await expect(page.getByRole('option')).toHaveText(['Alice', 'Bob', 'Charlie']);
  await look(opened, 'prompt');
  await field(page, 'name').press('Enter');
  await button(page, 'Get').click();
  await expect(result).toContainText(/User.*Alice.*Engineering/);

  await openServer(page, 'puppet');
  await expect(listedTool(page, 'fail')).not.toBeChecked();
  for (const name of ['Enable fail', 'Enable echo', 'Pin for the model'])
    await page.getByRole('switch', { name }).click();
  await expect.poll(() => savedServers(user).puppet).toMatchObject({ enabledTools: ['reply', 'fail'], pinned: true });
  await open('echo');
  await expect(button(page, 'Run')).toBeDisabled();
  await open('reply');
  await page.getByRole('radio', { name: 'JSON' }).click();
  await field(page, 'Arguments as JSON').fill('{"result":');
  await button(page, 'Run').click();
  await expect(result).toContainText('not valid JSON');
  const content = [
    { type: 'text', text: '<b>bold</b>' },
    { type: 'audio', mimeType: 'audio/wav', data: 'UklGRiQAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQAAAAA=' },
  ];
  const reply = { content, structuredContent: { total: 3 }, isError: true };
  await field(page, 'Arguments as JSON').fill(JSON.stringify({ result: reply }));
  await button(page, 'Run').click();
  await expect(result).toContainText(/reported an error.*<b>bold<\/b>.*"total": 3/s);
  await expect(result.locator('audio')).toBeVisible();
  await look(opened, 'tool-error');
});

test('a run can be cancelled, which its server hears of, and then made again', async () => {
  const journal = join(tempFolder(), 'journal');
  const { page } = await launchApp(newUser({ servers: { demo: puppet({ journal }) } }));
  const heard = (line) => readJournal(journal).filter((other) => other === line).length;
  await openServer(page, 'demo');
  await page.getByRole('button', { name: /^hang/ }).click();
  for (const times of [1, 2]) {
    await button(page, 'Run').click();
    await expect.poll(() => heard('tools/call hang')).toBe(times);
    await button(page, 'Cancel').click();
    await expect(page.getByRole('alert')).toContainText('The call was cancelled.');
    await expect.poll(() => heard('notifications/cancelled')).toBe(times);
  }
});

test('a fix runs only after consent, shows its output, and can be cancelled', async () => {
  const user = newUser();
  const project = tempFolder();
  const inProject = (name) => join(project, name);
  const start = `await import(${JSON.stringify(puppet().args[0])});`;
  // The build waits for a file, so that there is something to cancel.
  const build = `import fs from 'node:fs';
    console.log('fetching parts');
    while (!fs.existsSync('go')) await new Promise((resolve) => setTimeout(resolve, 20));
    fs.mkdirSync('dist');
    fs.writeFileSync('dist/index.js', ${JSON.stringify(start)});`;
  writeFileSync(inProject('build.js'), build);
  writeFileSync(inProject('package.json'), JSON.stringify({ type: 'module', scripts: { build: 'node build.js' } }));
  writeFileSync(inProject('.npmrc'), 'offline=true\naudit=false\nupdate-notifier=false\n');
  writeFileSync(inProject('plain.mjs'), start);
  user.writeServers({
    unbuilt: { command: 'node', args: [inProject('dist/index.js')] },
    plain: { command: inProject('plain.mjs') },
  });
  const opened = await launchApp(user);
  const { page } = opened;
  const dialog = page.getByRole('dialog');

  await openServer(page, 'unbuilt');
  await expect(button(page, 'Review the fix')).toBeVisible();
  await look(opened, 'problem');
  await button(page, 'Review the fix').click();
  await expect(dialog).toContainText('npm run build');
  await button(dialog, 'Apply').click();
  await expect(dialog.getByRole('log')).toContainText('fetching parts');
  await look(opened, 'fix-running');
  await button(dialog, 'Cancel').click();
  await expect(dialog.getByRole('alert')).toContainText('cancelled');
  expect(existsSync(inProject('dist'))).toBe(false);
  writeFileSync(inProject('go'), '');
  await button(dialog, 'Apply').click();
  await expect(listedTool(page, 'echo')).toBeVisible();

  await openServer(page, 'plain');
  await button(page, 'Review the fix').click();
  await expect(dialog.locator('ins')).toHaveText(`node ${inProject('plain.mjs')}`);
  await look(opened, 'fix-patch');
  await button(dialog, 'Apply').click();
  await expect(listedTool(page, 'echo')).toBeVisible();
  expect(savedServers(user).plain).toEqual({ command: 'node', args: [inProject('plain.mjs')] });
});

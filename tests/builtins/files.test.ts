import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { putFiles } from './put-files.ts';
import { startBuiltins, TINY_PNG } from './support.ts';

test('the default workspace is made on first use, and files can be written, edited, listed and searched', async () => {
  const { host, workspace, data, text } = startBuiltins();
  expect(await host.request('workspace.get')).toEqual({ folder: workspace, source: 'default' });
  expect(existsSync(workspace)).toBe(false);

  expect(await data('files:write', { path: 'notes/日記.md', content: 'one\nTwo (2)\n' })).toMatchObject({
    created: true,
  });
  await data('files:edit', { path: 'notes/日記.md', oldText: 'one', newText: '$& 1' });
  expect(await text('files:read', { path: join(workspace, 'notes/日記.md') })).toBe('$& 1\nTwo (2)\n');
  expect(await text('files:list')).toBe('notes/');
  expect(await text('files:list', { recursive: true })).toBe('notes/\nnotes/日記.md (13 bytes)');
  expect(await text('files:search', { query: 'two (' })).toBe('notes/日記.md:2: Two (2)');
  expect(await data('files:search', { query: '日記' })).toMatchObject({ matches: [{ path: 'notes/日記.md' }] });
  expect(readdirSync(join(workspace, 'notes'))).toEqual(['日記.md']);
});

test('no path leads out of the workspace', async () => {
  const { user, workspace, refusal, text, data } = startBuiltins({ files: { 'in.txt': 'in' } });
  const outside = `${workspace} 2`;
  putFiles(outside, { 'private.txt': 'private' });
  symlinkSync(outside, join(workspace, 'folder-link'));
  symlinkSync(join(outside, 'private.txt'), join(workspace, 'file-link'));
  symlinkSync(join(outside, 'new.txt'), join(workspace, 'dangling'));
  symlinkSync('in.txt', join(workspace, 'inner-link'));
  symlinkSync('missing/../loop', join(workspace, 'loop'));

  const ways = ['../Tooldeck Workspace 2/private.txt', join(outside, 'private.txt'), 'folder-link/private.txt'];
  for (const path of [...ways, 'file-link', 'dangling', 'folder-link/new/new.txt', user.folder]) {
    for (const tool of ['read', 'write', 'edit', 'list', 'search']) {
      const args = { path, content: 'x', oldText: 'private', newText: 'x', query: 'p' };
      expect(await refusal(`files:${tool}`, args)).toContain('outside the workspace');
    }
  }
  for (const path of ways) expect(await refusal('files:delete', { path })).toContain('outside the workspace');
  expect(await refusal('files:delete', { path: '.' })).toContain('the workspace itself');
  expect(await refusal('files:read', { path: 'loop' })).toContain('loop of links');
  expect(await text('files:search', { query: 'private' })).toBe('No matches.');
  expect(await text('files:read', { path: 'inner-link' })).toBe('in');

  await data('files:delete', { path: 'folder-link' });
  expect(readdirSync(outside)).toEqual(['private.txt']);
  expect(readFileSync(join(outside, 'private.txt'), 'utf8')).toBe('private');
});

test("Tooldeck's own files are out of reach of a workspace that holds them", async () => {
  const { user, host, refusal, text } = startBuiltins({ settings: { workspace: '~' } });
  putFiles(user.folder, { 'dotfiles/mcp.json': '{"mcpServers": {}}' });
  symlinkSync(join(user.folder, 'dotfiles/mcp.json'), join(user.home, 'servers.json'));
  for (const path of ['tooldeck/settings.json', 'tooldeck/new', 'dotfiles/mcp.json']) {
    for (const tool of ['read', 'write', 'delete']) {
      expect(await refusal(`files:${tool}`, { path, content: '' })).toContain("Tooldeck's own files");
    }
  }
  expect(await refusal('files:delete', { path: 'dotfiles' })).toContain("Tooldeck's own files");
  expect(await text('files:list', { recursive: true })).toBe('dotfiles/');

  await host.request('settings.update', { workspace: join(user.home, 'inside') });
  expect(await refusal('files:list')).toContain('Choose another in Settings');
  expect(existsSync(join(user.home, 'inside'))).toBe(false);
});

test('what is deleted or overwritten can be restored, and restoring loses nothing', async () => {
  const { host, workspace, data, text, refusal } = startBuiltins({ files: { 'a.sh': 'first', 'd/e/f.txt': 'deep' } });
  chmodSync(join(workspace, 'a.sh'), 0o755);
  await data('files:write', { path: 'a.sh', content: 'second' });
  await data('files:write', { path: 'a.sh', content: 'third' });
  await data('files:delete', { path: 'd' });
  expect(statSync(join(workspace, 'a.sh')).mode & 0o777).toBe(0o755);

  const trash = await host.request('workspace.trash', {});
  expect(trash).toMatchObject([
    { path: 'd', reason: 'deleted', bytes: null },
    { path: 'a.sh', reason: 'replaced', bytes: 6 },
    { path: 'a.sh', reason: 'replaced', bytes: 5 },
  ]);
  await host.request('workspace.restore', { id: trash[2].id });
  expect(await text('files:read', { path: 'a.sh' })).toBe('first');
  await expect(host.request('workspace.restore', { id: trash[2].id })).rejects.toThrow('no longer in the trash');
  await data('files:restore', { path: 'a.sh' });
  expect(await text('files:read', { path: 'a.sh' })).toBe('third');
  await data('files:restore', { path: 'd' });
  expect(await text('files:read', { path: 'd/e/f.txt' })).toBe('deep');
  expect(await refusal('files:restore', { path: 'd' })).toContain('no earlier version');
});

test.skipIf(!existsSync('/dev/shm'))('the trash works for a workspace on another disk', async () => {
  const workspace = mkdtempSync('/dev/shm/tooldeck-');
  onTestFinished(() => rmSync(workspace, { recursive: true }));
  putFiles(workspace, { 'd/file': 'kept' });
  symlinkSync('file', join(workspace, 'd/link'));
  const { host, data, text, refusal } = startBuiltins({ settings: { workspace } });
  await data('files:delete', { path: 'd' });
  expect(readdirSync(workspace)).toEqual([]);
  await data('files:restore', { path: 'd' });
  expect(await text('files:read', { path: 'd/link' })).toBe('kept');

  // A pipe cannot be copied.
  execFileSync('mkfifo', [join(workspace, 'd/pipe')]);
  await refusal('files:delete', { path: 'd' });
  expect(readdirSync(join(workspace, 'd'))).toEqual(['file', 'link', 'pipe']);
  expect(await host.request('workspace.trash', {})).toEqual([]);
});

test('the trash lets go of what is over 30 days old', async () => {
  const { user, data } = startBuiltins({ files: { a: 'a' } });
  const old = `${Date.now() - 31 * 24 * 3600_000}-deleted-0`;
  putFiles(user.home, { [`trash/${old}/content`]: 'old' });
  await data('files:delete', { path: 'a' });
  await expect.poll(() => existsSync(join(user.home, 'trash', old))).toBe(false);
  await data('files:restore', { path: 'a' });
});

test('edits keep line ends and marks, refuse what is unclear, and do not lose each other', async () => {
  const words = Array.from({ length: 20 }, (_, index) => `<${index}>`);
  const files = { crlf: '\uFEFFa\r\nb\r\na\r\n', latin: Buffer.from('caf\xe9', 'latin1'), many: words.join('') };
  const { workspace, data, refusal, text } = startBuiltins({ files });
  expect(await refusal('files:edit', { path: 'crlf', oldText: 'a', newText: 'c' })).toContain('2 times');
  expect(await refusal('files:edit', { path: 'crlf', oldText: 'z', newText: 'c' })).toContain('does not contain');
  expect(await refusal('files:edit', { path: 'latin', oldText: 'c', newText: 'C' })).toContain('not UTF-8');
  expect(await refusal('files:edit', { path: 'none', oldText: 'c', newText: 'C' })).toBe('"none" does not exist.');
  await data('files:edit', { path: 'crlf', oldText: 'a\n', newText: 'c\nd\n', all: true });
  expect(readFileSync(join(workspace, 'crlf'), 'utf8')).toBe('\uFEFFc\r\nd\r\nb\r\nc\r\nd\r\n');
  await Promise.all(words.map((oldText) => data('files:edit', { path: 'many', oldText, newText: '.' })));
  expect(await text('files:read', { path: 'many' })).toBe('.'.repeat(20));
});

test('large, binary and odd files', async () => {
  const big = Array.from({ length: 150_000 }, (_, index) => `line ${index + 1}\n`).join('');
  const files = { big, 'p.png': TINY_PNG, wide: Buffer.from('\uFEFFwide', 'utf16le'), empty: '' };
  const { workspace, call, data, text, refusal } = startBuiltins({ files });
  const first = await data('files:read', { path: 'big' });
  expect(first.content + (await data('files:read', { path: 'big', offset: first.nextOffset })).content).toBe(big);
  expect((await data('files:read', { path: 'big', line: 149_999, lines: 1 })).content).toBe('line 149999\n');
  expect(await data('files:search', { query: 'line' })).toMatchObject({ truncated: true, matches: { length: 200 } });
  expect(await text('files:read', { path: 'wide' })).toBe('wide');
  expect(await data('files:read', { path: 'empty' })).toMatchObject({ content: '' });
  expect((await call('files:read', { path: 'p.png' })).content[1]).toMatchObject({ mimeType: 'image/png' });

  await data('files:write', { path: 'raw', content: 'AAEC/w==', encoding: 'base64' });
  expect(await text('files:read', { path: 'raw' })).toContain('4 bytes, not shown');
  expect(await data('files:read', { path: 'raw', encoding: 'base64' })).toMatchObject({ content: 'AAEC/w==' });

  execFileSync('mkfifo', [join(workspace, 'pipe')]);
  expect(await refusal('files:read', { path: 'pipe' })).toContain('not a file');
  expect(await refusal('files:write', { path: 'raw/x', content: '' })).toContain('a file where a folder is needed');
  expect(await refusal('files:read', { path: 'a\0b' })).toContain('not a valid name');
});

test('the environment wins over Settings, and the workspace opens in the file manager', async () => {
  const opened = [];
  const { user, host } = startBuiltins({
    settings: { workspace: 'chosen' },
    env: { TOOLDECK_WORKSPACE: '~/given' },
    options: { openPath: async (path) => void opened.push(path) },
  });
  const folder = join(user.folder, 'given');
  expect(await host.request('workspace.get')).toEqual({ folder, source: 'environment' });
  await host.request('workspace.open');
  expect(opened).toEqual([folder]);
  expect(existsSync(folder)).toBe(true);
});

test('base64 with padding in the middle is refused, not cut short', async () => {
  const { refusal, workspace } = startBuiltins();
  expect(await refusal('files:write', { path: 'a', content: 'YQ==Yg==', encoding: 'base64' })).toContain('not base64');
  expect(existsSync(join(workspace, 'a'))).toBe(false);
});

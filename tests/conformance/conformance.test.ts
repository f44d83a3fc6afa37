import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { listen } from '../fakes/loopback.ts';
import { tempFolder } from '../support/home.ts';
import { repository } from '../support/shared.ts';
import { playUser } from './user.ts';

const suite = join(repository, 'node_modules/@modelcontextprotocol/conformance');

// The suite starts a command for every scenario at once. Each only hands its scenario over, to a host in this process.
const relay = `node ${join(import.meta.dirname, 'relay.js')}`;

// Without it, the suite's argument parser takes Electron's Node for a packaged app.
const AS_NODE = '--import=data:text/javascript,process.defaultApp=true';

test.each([
  ['2026-07-28', 32],
  ['2025-11-25', 18],
])('passes every client scenario that %s requires: %i', { timeout: 240_000 }, async (revision, count) => {
  const required = parse(readFileSync(join(suite, `requirements/${revision}.yaml`), 'utf8')).client;
  const stories = {};
  const driver = await listen(
    createServer(async (request, response) => {
      const { scenario, url, context } = JSON.parse(await text(request));
      if (required.includes(scenario)) stories[scenario] = await playUser(url, context).catch((error) => [error.stack]);
      response.end();
    }),
  );

  const args = ['client', '--command', `${relay} ${driver.origin}`, '--requirements', revision];
  const { code, stdout } = await new Promise((resolve) => {
    const options = { cwd: tempFolder(), env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } };
    const all = [AS_NODE, join(suite, 'dist/index.js'), ...args, '--verbose', '--timeout', '200000'];
    execFile(process.execPath, all, options, (error, stdout) => resolve({ code: error?.code ?? 0, stdout }));
  });

  // A tick means no failure and no warning.
  const passed = required.filter((scenario) => new RegExp(`^✓ ${scenario}: [1-9]\\d* passed`, 'm').test(stdout));
  const missed = required.filter((scenario) => !passed.includes(scenario)).map((name) => [name, stories[name]]);
  expect(missed, stdout).toEqual([]);
  expect(passed).toHaveLength(count);
  expect(code).toBe(0);
});

import { join } from 'node:path';
import { expect } from 'vitest';
import { newUser } from '../support/home.ts';
import { startHost } from '../support/host.ts';
import { putFiles } from './put-files.ts';

/** A real host with the default workspace. `data` expects a call to succeed, and `refusal` expects it to fail. */
export function startBuiltins({ files = {}, options = {}, ...profile } = {}) {
  const user = newUser(profile);
  const workspace = join(user.folder, 'Tooldeck Workspace');
  putFiles(workspace, files);
  const host = startHost(user, options);
  const call = (name, args = {}) => host.request('tools.call', { name, arguments: args });
  async function checked(isError, name, args) {
    const result = await call(name, args);
    expect(result.isError ?? false, result.content[0].text).toBe(isError);
    return result;
  }
  return {
    user,
    host,
    workspace,
    call,
    text: async (name, args = {}) => (await checked(false, name, args)).content[0].text,
    data: async (name, args = {}) => (await checked(false, name, args)).structuredContent,
    refusal: async (name, args = {}) => (await checked(true, name, args)).content[0].text,
  };
}

export const TINY_PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==',
  'base64',
);

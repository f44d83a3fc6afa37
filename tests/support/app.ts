import { _electron } from '@playwright/test';
import { repository } from './shared.ts';

/** Node's inspector drops an evaluation that interrupts the main process while it loads code, as it does after launch. */
const repeatingLost = (evaluate) =>
  async function again(...args) {
    try {
      return await evaluate(...args);
    } catch (error) {
      if (!error.message.includes('promise was garbage collected')) throw error;
      return again(...args);
    }
  };

/** Opens the built app on the real Electron, outside a test too. `quit` closes it as a user would. */
export async function openApp(
  { env },
  { executablePath = process.execPath, args = [repository], cwd = undefined } = {},
) {
  const app = await _electron.launch({ executablePath, args, cwd, env, colorScheme: null });
  const page = await app.firstWindow();
  for (const method of ['evaluate', 'evaluateHandle']) app[method] = repeatingLost(app[method].bind(app));
  let closing;
  return { app, page, quit: () => (closing ??= app.close()) };
}

/** The same, closed when the test ends. Anything that the page throws fails the test. */
export async function launchApp(user, how = undefined) {
  const { expect, onTestFinished } = await import('vitest');
  const opened = await openApp(user, how);
  const thrown = [];
  opened.page.on('pageerror', (error) => thrown.push(error));
  onTestFinished(async () => {
    await opened.quit();
    expect(thrown).toEqual([]);
  });
  return opened;
}

/** The host's reply to a request that the page makes. */
export const askHost = async (page, name, input = undefined) =>
  JSON.parse(await page.evaluate(([name, input]) => window.tooldeck.request(name, input), [name, input]));

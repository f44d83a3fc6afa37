import { fork } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { puppet } from '../tests/support/servers.ts';
import { AS_CLOUD, AS_LOCAL } from './support/addresses.ts';
import { benchUser, tooldeck } from './support/home.ts';
import { startInstantModel } from './support/instant-model.ts';
import { median, report } from './support/report.ts';
import { FLOOR, openWindow, TOOLDECK } from './support/window.ts';

const STEPS = 90;
const PAUSE_MS = 500;

// Replies that come at once outrun the window. With a pause, it draws every step.
const PACES = {
  'replying at once': { turns: 30, thinkMs: 0 },
  'replying after 30 ms': { turns: 12, thinkMs: 30 },
};

/** One for each wire format. */
const SERVICES = { gemini: AS_CLOUD, anthropic: AS_CLOUD, openai: AS_CLOUD, ollama: AS_LOCAL };

async function measure(service, host) {
  using model = await startInstantModel(service, host, STEPS);
  using user = benchUser({ servers: { a: puppet({}, { autoApprove: ['echo'] }) }, env: model.env });
  await tooldeck(user, 'tools');
  await using window = await openWindow(TOOLDECK, user.env);
  using bareLoop = fork(join(FLOOR, 'loop.js'));

  async function takeTurns({ turns, thinkMs }) {
    const [ours, floor] = [[], []];
    for (let count = 0; count < turns; count++) {
      await delay(PAUSE_MS);
      const bare = model.nextTurn(thinkMs);
      bareLoop.send(`${model.url}/bare:streamGenerateContent`);
      floor.push(await bare);

      const gaps = model.nextTurn(thinkMs);
      await window.say('Go');
      ours.push(await gaps);
      await window.evaluate(`await until(() => find('main p', 'Done.')); find('button', 'New chat').click()`);
    }
    const around = (all, step) => median(all.flatMap((gaps) => gaps.slice(step - 5, step + 5)));
    const added = (step) => around(ours, step) - around(floor, step);
    return {
      step: { value: median(ours.flat()), floor: median(floor.flat()), unit: 'ms', most: 5 },
      growth: { value: added(80), floor: added(10), unit: 'ms', most: 1 },
    };
  }

  for (const [pace, options] of Object.entries(PACES)) {
    const { step, growth } = await takeTurns(options);
    report(`A tool step with the window open: ${service}, ${pace}`, step);
    report('Time added at step 80, against step 10 as the floor', growth);
  }
}

export async function steps() {
  for (const [service, host] of Object.entries(SERVICES)) await measure(service, host);
}

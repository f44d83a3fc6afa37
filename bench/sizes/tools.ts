// The host's tools, the built-in servers, approvals and exports, through the built `tooldeck serve`.
// Each figure comes with the longest block of the host's event loop, which the window shares.
import { join } from 'node:path';
import { fakeForge } from '../../tests/fakes/forge.ts';
import { fakeImageModels } from '../../tests/fakes/image-models.ts';
import { startLoopback } from '../../tests/fakes/loopback.ts';
import { startFakeModels } from '../../tests/fakes/models/index.ts';
import { benchUser } from '../support/home.ts';
import { timeBasics, timeFiles, timeImages, timeRepos, timeSession, timeWeb } from '../tools/builtins.ts';
import { furnish, timeApprovals, timeCatalog, timeResults, timeTraces, timeTransfer } from '../tools/chats.ts';
import { startTimedHost } from '../tools/host.ts';

const IN_CHATS = [timeTransfer, timeCatalog, timeResults, timeApprovals, timeTraces];
const BUILT_IN = [timeFiles, timeWeb, timeSession, timeBasics, timeImages, timeRepos];

export async function measure(scale) {
  await using stack = new AsyncDisposableStack();
  const atEnd = (close) => stack.defer(close);
  const user = stack.use(benchUser());
  const model = stack.adopt(await startFakeModels(), (fake) => fake.close());
  const site = await startLoopback((_, response) => site.answer(response), { atEnd });
  const images = await fakeImageModels({ atEnd });
  const forge = await fakeForge('github', { atEnd, root: join(user.folder, 'forge') });
  const workspace = join(user.folder, 'workspace');
  Object.assign(user.env, model.env('anthropic'), images.env.openai, forge.env, { TOOLDECK_WORKSPACE: workspace });
  furnish(user, scale);

  const host = stack.use(await startTimedHost(user, model));
  await host.request('settings.update', { webPrivateHosts: [site.host], maxSteps: 200 });
  for (const time of [...IN_CHATS, ...BUILT_IN]) await time(host, { model, site, images, forge, workspace }, scale);
  return host.figures;
}

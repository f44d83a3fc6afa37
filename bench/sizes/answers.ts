// Answers of each shape, streamed at one pace, so that a longer one takes longer in proportion.
import { setTimeout as delay } from 'node:timers/promises';
import { startFakeModels } from '../../tests/fakes/models/index.ts';
import { benchUser } from '../support/home.ts';
import { cpuMsOf } from '../support/processes.ts';
import { codeBlock, markdown, seededWords } from '../support/text.ts';
import { openWindow, TOOLDECK } from '../support/window.ts';

const CHUNK = { chars: 500, ms: 25 };
const END = 'THEEND';

const words = seededWords();
const lines = (count, line) => Array.from({ length: count }, line).join('\n');

const SHAPES = {
  '20 KB of Markdown': (scale) => markdown(20_000 * scale),
  'a code block of 500 lines': (scale) => codeBlock(500 * scale),
  'a table of 200 rows': (scale) =>
    `| Name | State | Note |\n|---|---|---|\n${lines(200 * scale, () => `| ${words(2)} | \`${words(1)}\` | ${words(8)} |`)}`,
  'a list of 200 items': (scale) => lines(200 * scale, () => `- **${words(2)}** ${words(10)}`),
  'a paragraph of 200 lines': (scale) => lines(200 * scale, () => `${words(5)} *${words(1)}* ${words(6)}`),
};

export async function measure(scale) {
  const fake = await startFakeModels();
  using user = benchUser({ env: fake.env('gemini') });
  await using window = await openWindow(TOOLDECK, user.env);

  async function stream(text) {
    const lastChunk = Promise.withResolvers();
    async function* chunks() {
      for (let at = 0; at < text.length; at += CHUNK.chars) {
        yield text.slice(at, at + CHUNK.chars);
        await delay(CHUNK.ms);
      }
      lastChunk.resolve(Date.now());
      yield `\n\n${END}`;
    }
    fake.reply({ text: chunks() });
    await window.evaluate(`find('button', 'New chat').click(); await until(() => !find('.prose'))`);
    const before = cpuMsOf(window.pid);
    await window.say('Write');
    const lastChunkAt = await lastChunk.promise;
    const shownAt = await window.evaluate(
      `return until(() => !find('[aria-label=Stop]') && find('.prose > :last-child', '${END}'))`,
    );
    return { cpuMs: cpuMsOf(window.pid) - before, lagMs: shownAt - lastChunkAt };
  }

  await stream(markdown(5000));
  const figures = {};
  for (const [shape, write] of Object.entries(SHAPES)) {
    const { cpuMs, lagMs } = await stream(write(scale));
    figures[`CPU for streaming ${shape}`] = cpuMs;
    figures[`Its last chunk to screen (${shape})`] = lagMs;
  }
  await fake.close();
  return figures;
}

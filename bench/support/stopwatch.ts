// Times what a user does in a window, from the click or key to the drawn frame that shows its outcome.
// Targets and conditions are JavaScript for the page, with the helpers of window.ts.
import { setTimeout as delay } from 'node:timers/promises';
import { median } from './report.ts';

const PAUSE_MS = 100;
const GIVE_UP_MS = 60_000;
const MOST_FRAMES = 100;
const CONTROL = 2;

export function stopwatch(window) {
  const waitFor = (isDone) =>
    window.evaluate(`return await Promise.race([until(() => ${isDone}), new Promise((_, reject) =>
      setTimeout(reject, ${GIVE_UP_MS}, new Error(${JSON.stringify(`Never true: ${isDone}`)})))]);`);

  /** The clock starts out here, so it counts the time that input waits for the main process and for the page. */
  async function time(act, isDone = 'true') {
    await delay(PAUSE_MS);
    const startedAt = Date.now();
    await act();
    return (await waitFor(isDone)) - startedAt;
  }

  const key = (params) => window.send('Input.dispatchKeyEvent', { type: 'keyDown', ...params });
  const focus = (target) => window.evaluate(`${target}.focus()`);

  /** Gives the median of its letters, or what `summarise` makes of them. */
  async function type(text, summarise = median) {
    const times = [];
    for (const letter of text) times.push(await time(() => key({ key: letter, text: letter })));
    const typed = await window.evaluate(`return document.activeElement.value.endsWith(${JSON.stringify(text)})`);
    if (!typed) throw new Error(`"${text}" did not arrive.`);
    return summarise(times);
  }

  return {
    waitFor,
    focus,
    type,
    run: (script, isDone) => time(() => window.evaluate(script), isDone),
    async click(target, isDone) {
      // A virtual list takes no clicks just after it has scrolled.
      const point = await window.evaluate(`${target}.scrollIntoView({ block: 'nearest' });
        for (let frames = 0; frames < ${MOST_FRAMES}; frames++) {
          await drawn();
          const { left, top, width, height } = ${target}.getBoundingClientRect();
          const [x, y] = [left + width / 2, top + height / 2];
          if (${target}.contains(document.elementFromPoint(x, y))) return { x, y };
        }
        throw new Error(${JSON.stringify(`Covered: ${target}`)});`);
      const mouse = (type) =>
        window.send('Input.dispatchMouseEvent', { type, ...point, button: 'left', clickCount: 1 });
      return time(() => Promise.all([mouse('mousePressed'), mouse('mouseReleased')]), isDone);
    },
    press: (name, isDone) => time(() => key({ key: name }), isDone),
    letter: (letter, isDone) => time(() => key({ key: letter, text: letter }), isDone),
    shortcut: (letter, isDone) => time(() => key({ key: letter, modifiers: CONTROL }), isDone),
    clear: () => window.evaluate(`document.activeElement.select(); document.execCommand('delete')`),
    /** Types into a filter, which must then leave `isLeft` true. */
    async filter(target, text, isLeft, summarise = undefined) {
      await focus(target);
      const ms = await type(text, summarise);
      await waitFor(isLeft);
      return ms;
    },
    async paste(text, isDone) {
      await window.evaluate(`await navigator.clipboard.writeText(${JSON.stringify(text)})`);
      return time(() => key({ key: 'v', modifiers: CONTROL, commands: ['paste'] }), isDone);
    },
  };
}

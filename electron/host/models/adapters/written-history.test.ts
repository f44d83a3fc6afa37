import { expect, test } from 'vitest';
import { WrittenHistory } from './written-history.ts';

test('over a long turn each old turn is written once, and the SDK gets only a few', async () => {
  const history = new WrittenHistory();
  const turn = (role, text) => ({ role, pieces: [{ type: 'text', text }] });
  const items = (turns) => turns.map(({ pieces }) => pieces[0].text);
  const all = [turn('user', 'Pay $& and $1')];
  let writtenCount = 0;
  for (let step = 0; step < 200; step++) {
    const { turns, restore } = await history.shorten(all, async (older) => {
      writtenCount += older.length;
      return items(older);
    });
    expect(turns.length).toBeLessThan(16);
    expect(JSON.parse(restore(JSON.stringify(items(turns))))).toEqual(items(all));
    all.push(turn('assistant', `Step ${step}`));
  }
  expect(writtenCount).toBeLessThan(220);
});

import { test } from 'vitest';
import { published } from '../support/servers.ts';
import { launchWithModel } from './launch.ts';
import { button, composer, conversation, expect, field } from './support.ts';

const MOST_PRESSES = 40;

test('a server is added and tried, and a chat is held, branched and deleted, with no mouse', async () => {
  const { fake, page } = await launchWithModel();
  const { keyboard } = page;
  async function reach(target, key = 'Tab', most = MOST_PRESSES) {
    await expect(target).toBeAttached();
    const isThere = () => target.evaluate((element) => element === document.activeElement);
    for (let presses = 0; presses < most && !(await isThere()); presses++) await keyboard.press(key);
    await expect(target).toBeFocused();
  }
  async function use(target, key) {
    await reach(target, key);
    await keyboard.press('Enter');
  }
  async function enter(target, text) {
    await reach(target);
    await keyboard.insertText(text);
  }

  await expect(composer(page)).toBeFocused();
  await use(button(page, 'Servers'), 'Shift+Tab');
  await use(button(page, 'Add server'));
  await expect(field(page, 'Name')).toBeFocused();
  await keyboard.press('Escape');
  await expect(button(page, 'Add server')).toBeFocused();
  await keyboard.press('Enter');
  await enter(field(page, 'Name'), 'demo');
  await enter(field(page, 'Command'), 'node');
  await enter(field(page, 'Argument 1'), published('everything').args[0]);
  await use(button(page, 'Save'));
  await expect(button(page, 'Back to the list')).toBeFocused();

  const sum = page.getByRole('button', { name: /^get-sum/ });
  await reach(page.getByRole('button', { name: /^echo/ }));
  await use(sum, 'ArrowDown');
  await enter(field(page, 'a'), '40');
  await enter(field(page, 'b'), '2');
  await keyboard.press('Enter');
  await expect(page.getByRole('region', { name: 'Result' })).toContainText('42');
  await keyboard.press('Escape');
  await expect(sum).toBeFocused();
  await use(button(page, 'Back to the list'), 'Shift+Tab');
  await expect(page.locator('main :focus')).toBeVisible();

  await use(button(page, 'New chat'), 'Shift+Tab');
  await use(page.getByRole('button', { name: /^Model:/ }));
  await expect(field(page, 'Search models')).toBeFocused();
  await keyboard.press('Escape');
  await expect(page.getByRole('button', { name: /^Model:/ })).toBeFocused();
  fake.reply({ calls: [{ name: 'demo:echo', arguments: { message: 'hi' } }] }, 'Echoed.', 'Changed.');
  await reach(composer(page), 'Shift+Tab');
  await keyboard.type('Echo it\n');
  await use(button(page, 'Allow once'), 'Shift+Tab');
  await expect(conversation(page)).toContainText('Echoed.');
  await expect(composer(page)).toBeFocused();

  const edit = button(page, 'Edit');
  await expect(edit).toBeEnabled();
  await reach(edit, 'Shift+Tab');
  await expect(edit).toHaveCSS('opacity', '1');
  await keyboard.press('Enter');
  await expect(field(page, 'New wording')).toBeFocused();
  await keyboard.press('Escape');
  await expect(edit).toBeFocused();
  await keyboard.press('Enter');
  await keyboard.type(' twice\n');
  await expect(conversation(page)).toContainText('Changed.');
  await expect(button(page, 'Previous version')).toBeEnabled();
  await use(button(page, 'Previous version'), 'Shift+Tab');
  await expect(conversation(page)).toContainText('Echoed.');
  await expect(button(page, 'Next version')).toBeFocused();

  await use(button(page, 'Chat actions'), 'Shift+Tab');
  await use(page.getByRole('menuitem', { name: 'Rename' }), 'ArrowDown');
  await expect(field(page, 'Title')).toBeFocused();
  await keyboard.type('Oldest\n');
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(page.locator('main :focus')).toBeVisible();

  await page.evaluate(async () => {
    for (let made = 0; made < 45; made++)
      await window.tooldeck.request('chats.runTool', { name: 'basics:time', arguments: {} });
  });
  const oldest = page.getByRole('navigation').getByRole('button', { name: 'Oldest' });
  await reach(field(page, 'Search chats'), 'Shift+Tab');
  await reach(button(page, 'Settings'), 'Tab', 4);
  await reach(page.locator('.chat-row [data-row][tabindex="0"]'), 'Shift+Tab');
  await expect(async () => {
    await keyboard.press('ArrowDown');
    expect(await oldest.and(page.locator(':focus')).count()).toBe(1);
  }).toPass({ intervals: [0], timeout: 30_000 });
  await keyboard.press('Tab');
  await expect(page.locator(':focus')).toHaveAccessibleName('Delete chat');
  await expect(page.locator(':focus')).toHaveCSS('opacity', '1');
  await keyboard.press('Enter');
  await expect(oldest).toBeHidden();
  await keyboard.press('Alt+z');
  await expect(page.locator(':focus')).toBeVisible();
  await expect(oldest).toBeAttached();
}, 180_000);

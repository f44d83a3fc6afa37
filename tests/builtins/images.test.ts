import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PhotonImage } from '@cf-wasm/photon/node';
import { fileTypeFromBuffer } from 'file-type';
import { expect, test } from 'vitest';
import { fit } from '../../servers/images/pixels.ts';
import { fakeImageModels } from '../fakes/image-models.ts';
import { sendJson } from '../fakes/loopback.ts';
import { startChat } from '../support/host.ts';
import { startBuiltins } from './support.ts';

test.each([
  ['gemini', 'png', 'image/png'],
  ['vertex', 'jpg', 'image/jpeg'],
  ['openai', 'webp', 'image/webp'],
])('%s draws, and the picture is saved as %s in the size asked for', async (provider, format, mimeType) => {
  const fake = await fakeImageModels();
  const { call, workspace } = startBuiltins({ env: fake.env[provider] });
  const order = { prompt: '../A red fox', width: 300, height: 160, format, style: 'ink', negativePrompt: 'snow' };
  const { content, structuredContent } = await call('images:generate', order);
  expect(structuredContent, content[0].text).toMatchObject({ path: expect.stringMatching(/^images\/a-red-fox-/) });
  expect(String(fake.requests[0].body)).toMatch(/red fox.*Style: ink.*Do not include: snow.*(16:9|1536x1024)/);

  const file = readFileSync(join(workspace, structuredContent.path));
  expect((await fileTypeFromBuffer(file)).mime).toBe(mimeType);
  expect(content[1]).toEqual({ type: 'image', mimeType, data: file.toString('base64') });
  const image = PhotonImage.new_from_byteslice(file);
  expect([image.get_width(), image.get_height()]).toEqual([300, 160]);
  const reds = [140, 160].map((x) => image.get_raw_pixels()[x * 4] > 200);
  expect(reds).toEqual([true, false]);
});

test('with no key it says which key it needs, and saves nothing', async () => {
  const { host, refusal, workspace } = startBuiltins();
  expect(await refusal('images:generate', { prompt: 'fox' })).toContain('GEMINI_API_KEY or OPENAI_API_KEY');
  await host.request('settings.update', { imageModel: 'openai/gpt-image-1' });
  expect(await refusal('images:generate', { prompt: 'fox' })).toContain('OpenAI has no API key');
  await host.request('settings.update', { imageModel: 'fox' });
  expect(await refusal('images:generate', { prompt: 'fox' })).toContain('cannot generate images');
  expect(existsSync(join(workspace, 'images'))).toBe(false);
});

test('refusals are explained, without the key, and not retried', async () => {
  const fake = await fakeImageModels();
  const env = { ...fake.env.gemini, ...fake.env.openai, GEMINI_API_KEY: 'wrong-key-123' };
  const { host, refusal } = startBuiltins({ env });
  const draw = (status, body) => {
    fake.instead = status && ((response) => sendJson(response, status, body));
    return refusal('images:generate', { prompt: 'fox' });
  };
  expect(await draw()).toMatch(/^Gemini refused the API key(?!.*wrong-key)/);
  expect(await draw(200, { candidates: [{ finishReason: 'IMAGE_SAFETY' }] })).toContain('IMAGE_SAFETY');
  expect(await draw(200, { promptFeedback: { blockReason: 'OTHER' } })).toContain('blocked the prompt');
  const saying = (part) => ({ candidates: [{ content: { parts: [part] }, finishReason: 'STOP' }] });
  expect(await draw(200, saying({ text: 'Which fox?' }))).toContain('it said: Which fox?');
  expect(await draw(200, saying({ inlineData: { data: 'bm8=' } }))).toContain('not a readable picture');
  expect(await draw(429, { error: { message: 'Slow down' } })).toContain('rate limiting');
  await host.request('settings.update', { imageModel: 'openai/gpt-image-1' });
  expect(await draw(400, { error: { message: 'No', code: 'moderation_blocked' } })).toContain('blocked the prompt');
  expect(fake.requests).toHaveLength(7);
});

test('a picture that is already right is saved as it came, and a smaller copy is shown if it is too large', async () => {
  const noise = new PhotonImage(randomBytes(1100 * 1100 * 4), 1100, 1100).get_bytes();
  const { file, shown } = await fit(noise, { width: 1100, height: 1100, format: 'png', maxShownBytes: 3_750_000 });
  expect(file === noise).toBe(true);
  expect(shown.mimeType).toBe('image/jpeg');
  expect(shown.bytes.length).toBeLessThan(3_750_000);
});

test('in a chat it asks first, and the picture is kept with the call', async () => {
  const images = await fakeImageModels();
  const { fake, answer, host, messages } = await startChat({ provider: 'anthropic', env: images.env.gemini });
  fake.reply({ calls: [{ name: 'images:generate', arguments: { prompt: 'fox', width: 64 } }] }, 'Done.');
  await host.request('chats.send', { text: 'Draw a fox.' });
  await answer('once');
  const { chatId } = await host.next('done', 'error');
  expect(JSON.stringify(await messages(chatId))).toMatch(/"media":\[\{"blobId":"[^"]+","mimeType":"image\/png"/);
  expect(fake.requests[1].toolResults[0].images).toEqual(['image/png']);
});

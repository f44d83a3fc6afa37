// Errors in the services' own words, as their documents and their users report them.
import { expect, test } from 'vitest';
import { ContextOverflow } from '../../electron/host/models/errors.ts';
import { image, setUp, step, user } from './harness.ts';

const refusal = (status, message, rest = {}) => ({
  error: { status, body: JSON.stringify({ error: { code: status, message, ...rest } }) },
});

test.each([
  ['lmstudio', 'The initial prompt is greater than the context length (n_keep: 5228 >= n_ctx: 4096).', 4096],
  [
    'openai',
    'Input tokens exceed the configured limit of 272000 tokens. Please reduce the length of the messages.',
    272_000,
  ],
  ['vertex', 'The input token count is 106244 but model only supports up to 65536.', 65_536],
  ['gemini', 'Request payload size exceeds the limit: 20971520 bytes.', undefined],
  ['custom', "This model's maximum prompt length is 131072 but the request contains 537812 tokens.", 131_072],
  ['custom', "The input (300000 tokens) is longer than the model's context length (262144 tokens).", 262_144],
  ['custom', 'Input is too long for requested model.', undefined],
])('%s has overflowed when it says %j', async (provider, words, window) => {
  const { fake, model } = await setUp(provider);
  fake.reply(refusal(400, words));
  const { error } = await step(model, [user('Hi')]);
  expect(error).toBeInstanceOf(ContextOverflow);
  expect(error.contextWindow).toBe(window);
});

test.each([
  refusal(400, 'You have reached your specified workspace API usage limits.'),
  refusal(429, 'You have reached your API usage limits.', { details: { error_code: 'enforced_spend_limit_reached' } }),
])('a spending limit is named and not retried: %j', async (reply) => {
  const { fake, model } = await setUp('anthropic');
  fake.reply(reply);
  expect(await step(model, [user('Hi')])).toMatchObject({
    retries: [],
    error: { fix: expect.stringContaining('spending limit') },
  });
});

test('a model that cannot think is asked again without that, and keeps its pictures', async () => {
  const { fake, model } = await setUp('gemini');
  fake.reply(refusal(400, 'Thinking is not enabled for models/gemini-2.5-flash-image.'), 'A square.');
  const sent = [];
  const onExchange = (exchange) => sent.push(exchange.read().request);
  const { text } = await step(model, [user('What is it?', { type: 'media', ...image })], { onExchange });
  expect(text).toBe('A square.');
  expect(sent[1]).toContain('inlineData');
  expect(sent[1]).not.toContain('includeThoughts');
});

test('a refusal in Chat Completions is called one', async () => {
  const { fake, model } = await setUp('custom');
  fake.reply({
    raw: `data: ${JSON.stringify({ choices: [{ delta: { refusal: 'No.' }, finish_reason: 'stop' }] })}\n\n`,
  });
  expect(await step(model, [user('Hi')])).toMatchObject({
    text: 'No.',
    error: { message: expect.stringContaining('(refusal)') },
  });
});

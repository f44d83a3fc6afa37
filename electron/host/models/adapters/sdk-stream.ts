// What the adapters that are built on the AI SDK's providers share.
import type { LanguageModelV4, LanguageModelV4CallOptions, LanguageModelV4FunctionTool } from '@ai-sdk/provider';
import { callsOf, type Declaration, type Prompt, type Turn, type WireStream } from '../adapter.ts';
import { joinMapped, memo } from '../memo.ts';
import { sdkMessages, wireIdOf } from './sdk-prompt.ts';
import { readParts, streamError } from './sdk-reply.ts';
import { WrittenHistory } from './written-history.ts';

type Send = (url: string | URL | Request, init: RequestInit) => Promise<Response>;

interface Options {
  model(fetch: typeof globalThis.fetch): Pick<LanguageModelV4, 'doStream'>;
  imagesInResults: boolean;
  /** Adds what is particular to the provider. */
  adjust?(call: LanguageModelV4CallOptions, prompt: Prompt): LanguageModelV4CallOptions;
}

const functionTools = (tools: Declaration[]) =>
  tools.map(({ schema, ...tool }): LanguageModelV4FunctionTool => ({ type: 'function', ...tool, inputSchema: schema }));

export function sdkStream({ model: createModel, imagesInResults, adjust = (call) => call }: Options): WireStream {
  // Making a model compiles its schemas, so it is made once, and each request finds its way out by the signal.
  const senders = new WeakMap<AbortSignal, Send>();
  const model = createModel((url, init) => {
    const send = init?.signal && senders.get(init.signal);
    if (!send) throw new Error('The SDK made a request of its own.');
    return send(url, init);
  });
  const history = new WrittenHistory();
  const toolsOf = memo(functionTools);
  const earlierIds = new Set<string>();
  const messagesOf = memo((turn: Turn) => {
    for (const call of callsOf(turn)) earlierIds.add(wireIdOf(call));
    return sdkMessages(turn, imagesInResults);
  });

  async function request(call: LanguageModelV4CallOptions, abortSignal: AbortSignal, send: Send) {
    senders.set(abortSignal, send);
    return model.doStream({ ...call, abortSignal });
  }

  /** The SDK has no way to write a request without sending it, so this one is stopped at the door. */
  const write = (prompt: Prompt, turns: Turn[]) =>
    new Promise<unknown[]>((resolve, reject) => {
      const call = { ...adjust({ prompt: [] }, prompt), prompt: joinMapped(turns, messagesOf) };
      request(call, new AbortController().signal, async (_url, { body }) => {
        const { messages, input } = JSON.parse(String(body));
        resolve(messages ?? input);
        throw new Error('This request is not sent.');
      }).catch(reject);
    });

  return async function* (prompt, http) {
    const { turns, restore } = await history.shorten(prompt.turns, (older) => write(prompt, older));
    const system = prompt.instructions ? [{ role: 'system' as const, content: prompt.instructions }] : [];
    const call = {
      prompt: [...system, ...joinMapped(turns, messagesOf)],
      tools: prompt.tools.length > 0 ? toolsOf(prompt.tools) : undefined,
      stopSequences: prompt.stop,
    };
    const send: Send = (url, init) => http.fetch(url, { ...init, body: restore(String(init.body)) });
    const { stream } = await request(adjust(call, prompt), http.signal, send).catch((error) => {
      // An error that is the stream's first event is thrown here.
      throw error?.name === 'AI_APICallError' ? streamError(error) : error;
    });
    yield* readParts(stream, earlierIds);
  };
}

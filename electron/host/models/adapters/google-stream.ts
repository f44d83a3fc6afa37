// The SDK's web build, because the Node build reads process.env and looks for credentials by itself.
import { ApiError, type GenerateContentResponse, GoogleGenAI, type Part } from '@google/genai/web';
import type { Declaration, Turn, WireEvent, WireStream } from '../adapter.ts';
import { blocked, CutOff, endedOddly, ServiceError, tooLong } from '../errors.ts';
import type { Http } from '../http.ts';
import { memo } from '../memo.ts';
import { contentsOf, isLegacy } from './google-contents.ts';

interface Options {
  model: string;
  vertex: boolean;
  baseUrl: string;
  apiVersion: string;
  authorize(http: Http): Promise<Record<string, string>>;
}

const BLOCKS = /SAFETY|RECITATION|BLOCKLIST|PROHIBITED|SPII|ARMOR/;

// The SDK would copy each field of the whole history, unchanged, at every step. It gets this instead.
const STAND_IN = { parts: [{ text: 'history' }], role: 'user' };
const STAND_IN_JSON = JSON.stringify(STAND_IN);

function eventOf({ text, thought, thoughtSignature, functionCall, inlineData }: Part): WireEvent | undefined {
  const id = functionCall?.id;
  const opaque = thoughtSignature || id ? { thoughtSignature, id } : undefined;
  if (functionCall) return { type: 'call', name: functionCall.name ?? '', input: functionCall.args, opaque };
  // An image model's drafts come as thoughts.
  if (inlineData?.data && !thought) {
    const { mimeType = 'application/octet-stream', data } = inlineData;
    return { type: 'media', mimeType, data: Buffer.from(data, 'base64'), opaque };
  }
  return text || opaque ? { type: thought ? 'reasoning' : 'text', text: text ?? '', opaque } : undefined;
}

async function* readChunks(chunks: AsyncIterable<GenerateContentResponse>): AsyncIterable<WireEvent> {
  let finish: string | undefined;
  let counts: GenerateContentResponse['usageMetadata'];
  for await (const { candidates, promptFeedback, usageMetadata } of chunks) {
    if (promptFeedback?.blockReason) throw blocked('prompt', promptFeedback.blockReason);
    for (const part of candidates?.[0]?.content?.parts ?? []) {
      const event = eventOf(part);
      if (event) yield event;
    }
    finish = candidates?.[0]?.finishReason ?? finish;
    if (usageMetadata?.promptTokenCount) counts = usageMetadata;
  }
  if (counts) {
    const { promptTokenCount: inputTokens = 0, cachedContentTokenCount: cachedTokens = 0 } = counts;
    const outputTokens = (counts.candidatesTokenCount ?? 0) + (counts.thoughtsTokenCount ?? 0);
    yield { type: 'usage', usage: { inputTokens, outputTokens, cachedTokens } };
  }
  if (finish === 'STOP') return;
  if (!finish) throw new CutOff();
  if (finish === 'MAX_TOKENS' || finish === 'CONTINUATION') throw tooLong();
  throw BLOCKS.test(finish) ? blocked('reply', finish) : endedOddly(finish);
}

function serviceError(error: unknown) {
  if (error instanceof ApiError) return new ServiceError(error.status, error.message.slice(error.message.indexOf('{')));
  return error instanceof Error && error.message.startsWith('Incomplete JSON segment') ? new CutOff() : error;
}

export function googleStream({ model, vertex, baseUrl, apiVersion, authorize }: Options): WireStream {
  // The SDK insists on a key. Each request replaces it with the real key or a token.
  const { models } = new GoogleGenAI({ apiKey: 'unused', vertexai: vertex, apiVersion, httpOptions: { baseUrl } });
  const legacy = isLegacy(model);
  const writeOnce = memo((turn: Turn) => JSON.stringify(contentsOf(turn, legacy)).slice(1, -1));
  const declareOnce = memo((tools: Declaration[]) => [
    { functionDeclarations: tools.map(({ schema, ...tool }) => ({ ...tool, parametersJsonSchema: schema })) },
  ]);

  return async function* ({ instructions, turns, tools, stop, reasoning }, http) {
    const credentials = await authorize(http);
    const fetch: typeof globalThis.fetch = (url, init) => {
      const { 'x-goog-api-key': _, ...headers } = Object.fromEntries(new Headers(init?.headers));
      const body = String(init?.body).replace(STAND_IN_JSON, () => turns.map(writeOnce).join(','));
      return http.fetch(url, { ...init, body, headers: { ...headers, ...credentials } });
    };
    const config = {
      systemInstruction: instructions || undefined,
      tools: tools.length > 0 ? declareOnce(tools) : undefined,
      stopSequences: stop,
      thinkingConfig: reasoning ? { includeThoughts: true } : undefined,
      automaticFunctionCalling: { disable: true },
      automaticContinuation: false,
      httpOptions: { fetch },
    };
    try {
      yield* readChunks(await models.generateContentStream({ model, contents: [STAND_IN], config }));
    } catch (error) {
      throw serviceError(error);
    }
  };
}

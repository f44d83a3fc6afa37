import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../../contract/failure.ts';
import type { Message } from '../../contract/messages.ts';
import { callsOf, type Prompt, type Traits, type Turn, USUAL_WINDOW, type WireStream } from './adapter.ts';
import { alternate, turnsOf } from './history.ts';
import type { Http } from './http.ts';
import { joinMapped } from './memo.ts';
import { withReact } from './react.ts';
import { type Feature, refusedFeature, retryWaitMs } from './recovery.ts';
import type { Service } from './service.ts';
import { createToolsets } from './toolset.ts';
import type { ChatModel, ModelEvent, ModelRequest } from './types.ts';

/** In tokens: what Ollama and LM Studio load a model with on most machines. */
const USUAL_LOCAL_WINDOW = 4096;

/** What is known about a model, kept from one turn to the next. */
export interface Known {
  traits?: Traits;
  refused: Set<Feature>;
}

const holdsMedia = ({ parts }: Message) =>
  parts.some((part) => part.type === 'media' || (part.type === 'tool-call' && part.output?.media?.length));

const holdsFiles = (turn: Turn) =>
  turn.pieces.some((piece) => piece.type === 'file') || callsOf(turn).some((call) => call.result.images.length > 0);

export function createChatModel(service: Service, id: string, known: Known): ChatModel {
  const { adapter, connection } = service;
  const name = `${connection.id}/${id}`;
  const noFiles = { ...adapter.files, types: [] };
  const toolsetOf = createToolsets();
  // One bad image or signature says nothing about the next chat, so those refusals are not kept in `known`.
  const without = new Set(known.refused);
  let converted = new WeakMap<Message, Turn[]>();
  let asked: Promise<Traits> | undefined;
  let streams: Promise<{ native: WireStream; react: WireStream }> | undefined;

  function traits() {
    asked ??= known.traits ? Promise.resolve(known.traits) : service.describe(id);
    return asked;
  }

  async function promptOf({ instructions, messages, tools, readBlob }: ModelRequest): Promise<Prompt> {
    const fresh = messages.filter((message) => !converted.has(message));
    const blind = without.has('files') || (fresh.some(holdsMedia) && (await traits()).vision === false);
    const files = blind ? noFiles : adapter.files;
    const reader = { model: without.has('signatures') ? undefined : name, files, readBlob };
    for (const message of fresh) converted.set(message, turnsOf(message, reader));
    const turns = joinMapped(messages, (message) => converted.get(message) ?? []);
    return {
      instructions: instructions.trim() && instructions.toWellFormed(),
      turns: alternate(turns),
      tools: toolsetOf(tools).declarations,
      reasoning: !without.has('reasoning'),
    };
  }

  /** From the first call on, events wait for a good finish, so that half a call is never seen. */
  async function* attempt(request: ModelRequest, prompt: Prompt, http: Http): AsyncIterable<ModelEvent> {
    streams ??= adapter.chat(id, traits).then((native) => ({ native, react: withReact(native) }));
    const stream = (await streams)[without.has('tools') ? 'react' : 'native'];
    const held: ModelEvent[] = [];
    for await (const event of stream(prompt, http)) {
      if (event.type === 'call') held.push(toolsetOf(request.tools).readCall(event));
      else if (held.length > 0 && event.type !== 'usage') held.push(event);
      else yield event;
    }
    yield* held;
  }

  /** Gives up the feature that the error names, if there is one. */
  function askForLess(error: unknown, { tools, turns }: Prompt) {
    const feature = refusedFeature(error, {
      tools: !without.has('tools') && (tools.length > 0 || turns.some((turn) => callsOf(turn).length > 0)),
      signatures: !without.has('signatures'),
      files: turns.some(holdsFiles),
      reasoning: !without.has('reasoning'),
    });
    if (!feature) return false;
    without.add(feature);
    if (feature === 'tools' || feature === 'reasoning') known.refused.add(feature);
    converted = new WeakMap();
    return true;
  }

  async function* stream(request: ModelRequest): AsyncIterable<ModelEvent> {
    const { signal, tools, onExchange } = request;
    if (tools.length > adapter.maxTools) {
      throw new Failure(
        `${connection.label} takes at most ${adapter.maxTools} tools in a request, and this chat declares ${tools.length}.`,
        'Unpin or turn off some servers.',
      );
    }
    for (let retries = 0; ; ) {
      const prompt = await promptOf(request);
      signal.throwIfAborted();
      const http = service.http(signal);
      let shown = false;
      let error: unknown;
      try {
        for await (const event of attempt(request, prompt, http)) {
          signal.throwIfAborted();
          shown ||= event.type !== 'usage';
          yield event;
        }
        return;
      } catch (thrown) {
        signal.throwIfAborted();
        error = http.causeOf(thrown);
      } finally {
        const exchange = onExchange && http.exchange(service.mask);
        http.close();
        if (exchange) onExchange(exchange);
      }
      if (!shown && askForLess(error, prompt)) continue;
      const failure = service.diagnose(error, id);
      // Another attempt would repeat what the user has already read.
      const waitMs = shown ? undefined : retryWaitMs(error, ++retries);
      if (waitMs === undefined) throw failure;
      yield { type: 'retry', attempt: retries, waitMs, cause: failure.message };
      await sleep(waitMs, undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  }

  async function limits() {
    const told = await traits();
    // A local model's window is set when it is loaded, so it is asked for again.
    if (connection.kind !== 'local') known.traits = told.contextWindow ? told : undefined;
    else if (!told.contextWindow) asked = undefined;
    const vision = told.vision !== false && !without.has('files');
    return {
      contextWindow:
        told.contextWindow ?? told.usualWindow ?? (connection.kind === 'local' ? USUAL_LOCAL_WINDOW : USUAL_WINDOW),
      assumed: !told.contextWindow,
      vision,
      nativeTools: told.tools !== false && !without.has('tools'),
      files: vision ? adapter.files : noFiles,
      maxTools: adapter.maxTools,
    };
  }

  return { name, stream, limits };
}

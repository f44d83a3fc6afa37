import { unlessAborted } from '../../../contract/async.ts';
import type { Compaction, Message } from '../../../contract/messages.ts';
import { ContextOverflow } from '../../models/errors.ts';
import type { ChatModel, ModelEvent, ModelLimits, ModelRequest, ModelStream } from '../../models/types.ts';
import { type Declaration, type ModelRoom, sizeOfTools } from '../../tools/declaration.ts';
import { estimateTokens } from '../../tools/tokens.ts';
import { summarise } from './summary.ts';
import { HistoryView, latestCompaction, tokensOf } from './view.ts';

const MAX_REPLY_RESERVE = 16_000;
const MAX_OVERFLOW_RETRIES = 3;

// Shortening goes well past what is needed, so that it is rare and providers' prompt caches hold in between.
const KEPT_SHARE = 0.3;
const ENOUGH_SHARE = 0.75;

// The estimate errs on the high side by up to this much, so only a request beyond it is refused unsent.
const ESTIMATE_SLACK = 1.3;

export type BudgetEvent =
  | ModelEvent
  | { type: 'summarising' }
  | { type: 'compaction'; compaction: Compaction }
  | { type: 'request'; messageCount: number; toolCount: number };

export interface BudgetOptions extends Pick<ModelRequest, 'instructions' | 'readBlob'> {
  model: ChatModel;
  summaryStream: ModelStream;
  declare(room: ModelRoom): Declaration;
  /** The windows that services have named in their refusals, by model. */
  learntWindows: Map<string, number>;
}

/** What stays the same from step to step while the window does. */
interface Frame {
  view: HistoryView;
  declaration: Declaration;
  instructions: string;
  tokens: number;
}

/** Asks one model for the replies of a turn, and keeps each request inside its context window. */
export class ContextBudget {
  readonly name: string;
  readonly #options: BudgetOptions;
  #frame: Frame | undefined;
  /** After an overflow that named no usable window. */
  #guessedWindow = Infinity;
  /** Real tokens for each estimated one. Never below 1, since some services leave cached tokens uncounted. */
  #scale = 1;

  constructor(options: BudgetOptions) {
    this.name = options.model.name;
    this.#options = options;
  }

  get contextWindow() {
    return this.#frame?.view.contextWindow ?? Infinity;
  }

  async frame(signal: AbortSignal): Promise<Frame & Pick<ModelLimits, 'assumed'>> {
    const { model, declare, instructions: own, learntWindows } = this.#options;
    const limits = await unlessAborted(model.limits(), signal);
    const learnt = learntWindows.get(model.name);
    const told = limits.assumed ? (learnt ?? limits.contextWindow) : Math.min(limits.contextWindow, learnt ?? Infinity);
    const contextWindow = Math.min(told, this.#guessedWindow);
    if (this.#frame?.view.contextWindow !== contextWindow) {
      const declaration = declare({ ...limits, contextWindow });
      const instructions = [own, declaration.directory.text].filter((text) => text.trim()).join('\n\n');
      const tokens = estimateTokens(instructions) + sizeOfTools(declaration.tools).tokens;
      this.#frame = { view: new HistoryView(contextWindow), declaration, instructions, tokens };
    }
    return { ...this.#frame, assumed: limits.assumed && learnt === undefined };
  }

  async *reply(history: Message[], signal: AbortSignal): AsyncIterable<BudgetEvent> {
    const { model, readBlob, learntWindows } = this.#options;
    let compaction = latestCompaction(history);
    for (let overflows = 0; ; overflows++) {
      const frame = await this.frame(signal);
      const { view, instructions, declaration } = frame;
      const { contextWindow } = view;
      const room = (contextWindow - Math.min(MAX_REPLY_RESERVE, contextWindow / 5)) / this.#scale - frame.tokens;
      let messages = view.of(history, compaction);
      let tokens = tokensOf(messages);
      if (tokens > room) {
        compaction = yield* this.#shorten(history, compaction, view, room, signal);
        messages = view.of(history, compaction);
        tokens = tokensOf(messages);
      }
      const estimate = frame.tokens + tokens;
      // Ollama would drop the start of such a request without a word.
      if (!frame.assumed && estimate > contextWindow * ESTIMATE_SLACK) {
        throw new ContextOverflow(
          `The message needs about ${estimate} tokens, and ${model.name} takes ${contextWindow}.`,
        );
      }

      yield { type: 'request', messageCount: messages.length, toolCount: declaration.tools.length };
      let hasOutput = false;
      try {
        for await (const event of model.stream({
          instructions,
          messages,
          tools: declaration.tools,
          readBlob,
          signal,
        })) {
          if (event.type === 'usage') this.#scale = Math.min(2, Math.max(1, event.usage.inputTokens / estimate));
          else hasOutput ||= event.type !== 'retry';
          yield event;
        }
        return;
      } catch (error) {
        if (!(error instanceof ContextOverflow) || hasOutput || overflows === MAX_OVERFLOW_RETRIES) throw error;
        if (error.contextWindow && error.contextWindow < contextWindow)
          learntWindows.set(model.name, error.contextWindow);
        else this.#guessedWindow = Math.floor(Math.min(estimate, contextWindow) * ENOUGH_SHARE);
        // When not even the last message fits, a summary of the others would be wasted.
        if (
          tokensOf(messages.slice(-1)) > Math.min(this.#guessedWindow, error.contextWindow ?? Infinity) &&
          history.at(-1)?.role === 'user'
        )
          throw error;
      }
    }
  }

  /** Sets old results aside first, and summarises only if that is not enough. */
  async *#shorten(
    history: Message[],
    before: Compaction | undefined,
    view: HistoryView,
    room: number,
    signal: AbortSignal,
  ) {
    const { contextWindow } = view;
    const shown = view.of(history, before);
    const firstUnsummarised = history.findIndex(({ id }) => id === before?.summary?.through) + 1;
    let keptCount = 1;
    for (let kept = tokensOf(shown.slice(-1)); keptCount < history.length - firstUnsummarised; keptCount++) {
      kept += tokensOf(shown.slice(-keptCount - 1, -keptCount));
      if (kept > room * KEPT_SHARE) break;
    }
    const older = history.slice(firstUnsummarised, -keptCount);
    const through = older.at(-1)?.id;
    if (!through) return before;

    const wasSetAside = history.findIndex(({ id }) => id === before?.setAsideThrough) >= history.length - keptCount;
    let compaction: Compaction = {
      ...before,
      setAsideThrough: wasSetAside ? before?.setAsideThrough : through,
      step: 'set-aside',
    };
    if (tokensOf(view.of(history, compaction)) > room * ENOUGH_SHARE) {
      yield { type: 'summarising' } as const;
      const messages = view.of(older, { setAsideThrough: wasSetAside ? through : before?.setAsideThrough });
      const stream = this.#options.summaryStream;
      const text = await summarise({ messages, earlier: before?.summary?.text, contextWindow, stream, signal });
      compaction = { ...compaction, summary: { through, text }, step: 'summary' };
    }
    yield { type: 'compaction', compaction } as const;
    return compaction;
  }
}

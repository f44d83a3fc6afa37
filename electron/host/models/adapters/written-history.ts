import { randomUUID } from 'node:crypto';
import type { Turn } from '../adapter.ts';
import { userSays } from '../history.ts';

// Writing costs about as much as a request, so it waits until there are enough turns to gain by it.
const TURNS_WORTH_WRITING = 12;

/** Gives the items of the request's list of messages that an SDK makes of these turns. */
type Write = (turns: Turn[]) => Promise<unknown[]>;

const isReply = (turn: Turn) => turn.role === 'assistant';

// Joined turns are made anew for each request, from the same pieces.
const isSame = (a: Turn, b: Turn | undefined) =>
  a === b || (a.pieces.length === b?.pieces.length && a.pieces.every((piece, index) => piece === b.pieces[index]));

/**
 * An SDK converts the whole history for each request, so each step would take longer than the one before. This keeps
 * the JSON that it wrote for the older turns, and gives it a stand-in for them. Turns are cut only before a reply,
 * where no service joins neighbours.
 */
export class WrittenHistory {
  readonly #standIn = userSays(randomUUID());
  #written = { turns: [] as Turn[], json: '', standInJson: '' };
  #hasAsked = false;

  /** The turns to give the SDK, and the function that makes its body whole again. */
  async shorten(turns: Turn[], write: Write) {
    const holds = (known: Turn[]) => known.every((turn, index) => isSame(turn, turns[index]));
    // The last two replies stay with the SDK, since cache marks move along them.
    const lastReply = turns.findLastIndex(isReply);
    const end = turns.findLastIndex((turn, index) => index < lastReply && isReply(turn));
    let written = this.#written;
    if (written.turns.length > end || !holds(written.turns)) written = { ...written, turns: [], json: '' };

    // Most turns are one request, which would gain nothing.
    if (this.#hasAsked && end - written.turns.length >= TURNS_WORTH_WRITING) {
      const opening = written.json ? [this.#standIn] : [];
      const items = await write([...opening, ...turns.slice(written.turns.length, end)]);
      const more = JSON.stringify(items.slice(opening.length)).slice(1, -1);
      written = {
        turns: turns.slice(0, end),
        json: written.json ? `${written.json},${more}` : more,
        standInJson: written.standInJson || JSON.stringify((await write([this.#standIn]))[0]),
      };
    }
    this.#hasAsked = true;
    this.#written = written;

    const { turns: known, json, standInJson } = written;
    if (!json) return { turns, restore: (body: string) => body };
    return {
      turns: [this.#standIn, ...turns.slice(known.length)],
      restore(body: string) {
        if (!body.includes(standInJson)) throw new Error('The SDK has changed the stand-in for the history.');
        return body.replace(standInJson, () => json);
      },
    };
  }
}

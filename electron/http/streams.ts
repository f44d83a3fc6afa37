import type { ServerResponse } from 'node:http';
import { MAX_STREAMS, MAX_UNREAD_BYTES } from './limits.ts';
import { Refusal } from './refusal.ts';

// Proxies close a connection that has been silent for about a minute.
const KEEP_ALIVE_MS = 20_000;

export interface Stream {
  write(frames: string): void;
  end(): void;
}

/** One server-sent event. JSON has no line breaks, so the data cannot end its frame. */
export const frame = (data: unknown, { id, name }: { id?: number; name?: string } = {}) =>
  `${id === undefined ? '' : `id: ${id}\n`}${name ? `event: ${name}\n` : ''}data: ${JSON.stringify(data)}\n\n`;

/** The open event streams. None can hold more than a bounded amount for its reader. */
export class Streams {
  #count = 0;

  open(response: ServerResponse, onClose: () => void): Stream {
    if (this.#count >= MAX_STREAMS)
      throw new Refusal(429, `${MAX_STREAMS} event streams are open already.`, 'Close some.');
    this.#count++;
    // Even a quick reader is behind for a moment after one large event.
    let largestUnread = 0;
    const write = (frames: string) => {
      if (response.writableLength === 0) largestUnread = 0;
      if (response.writableLength - largestUnread > MAX_UNREAD_BYTES) response.destroy();
      else if (!response.writableEnded) response.write(frames);
      largestUnread = Math.max(largestUnread, frames.length);
    };
    const keepAlive = setInterval(() => write(':\n\n'), KEEP_ALIVE_MS);
    response.once('close', () => {
      this.#count--;
      clearInterval(keepAlive);
      onClose();
    });
    response.writeHead(200, {
      'content-type': 'text/event-stream',
      'cache-control': 'no-store',
      'x-accel-buffering': 'no',
    });
    response.flushHeaders();
    return { write, end: () => void response.end() };
  }
}

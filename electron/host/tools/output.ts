import type { JsonObject } from '../../contract/common.ts';
import { isObject } from '../../contract/json.ts';
import type { Media, ToolOutput } from '../../contract/messages.ts';
import type { ToolResult } from '../../contract/tools.ts';
import type { Store } from '../store/index.ts';

/** What a model gets of a result at once. `read_result` gives the rest. */
export const MAX_RESULT_CHARS = 20_000;

/** A cut inside a surrogate pair moves before it, so slices that meet lose nothing. Some services refuse half a pair. */
export function sliceText(text: string, start: number, end: number) {
  const beforePair = (at: number) => ((text.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at);
  return text.slice(beforePair(start), beforePair(end)).toWellFormed();
}

/** Turns MCP content into what the chat keeps: one bounded text, with the rest of it and any media in blobs. */
export function toOutput(result: ToolResult, call: { chatId: string; id: string }, store: Store): ToolOutput {
  const texts: string[] = [];
  const media: Media[] = [];
  const links: NonNullable<ToolOutput['links']> = [];

  function keepBytes(base64: unknown, mimeType: unknown, name?: string) {
    const type = typeof mimeType === 'string' ? mimeType : 'application/octet-stream';
    const blobId = store.blobs.add(call.chatId, type, Buffer.from(String(base64), 'base64'));
    media.push({ blobId, mimeType: type, name });
  }

  function read(block: JsonObject) {
    const { resource } = block;
    if (block.type === 'text') texts.push(String(block.text));
    else if (block.type === 'resource_link') links.push({ uri: String(block.uri), name: String(block.name) });
    else if (!isObject(resource)) keepBytes(block.data, block.mimeType);
    else if (typeof resource.text === 'string') texts.push(`${resource.uri}:\n${resource.text}`);
    else keepBytes(resource.blob, resource.mimeType, String(resource.uri));
  }

  for (const block of result.content) read(block);
  if (result.content.length === 0 && result.structuredContent !== undefined) {
    texts.push(JSON.stringify(result.structuredContent));
  }

  const text = texts.join('\n');
  const extras = { ...(media.length > 0 && { media }), ...(links.length > 0 && { links }) };
  if (text.length <= MAX_RESULT_CHARS) return { text, ...extras };
  const blobId = store.blobs.add(call.chatId, 'text/plain', Buffer.from(text), call.id);
  // A slice alone would keep the whole text in memory for as long as the message lives.
  const start = structuredClone(sliceText(text, 0, MAX_RESULT_CHARS));
  return { text: start, cut: { blobId, length: text.length }, ...extras };
}

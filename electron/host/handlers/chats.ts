import type { chatRequests, TurnTarget } from '../../contract/chats.ts';
import type { contextRequests } from '../../contract/context.ts';
import { explain, Failure } from '../../contract/failure.ts';
import { qualifiedName } from '../../contract/names.ts';
import type { Handlers } from '../../contract/requests.ts';
import { addressLabel } from '../../contract/resource-label.ts';
import { Outbox } from '../chat/outbox.ts';
import { withProfile } from '../chat/profiles.ts';
import type { Parts } from '../parts.ts';
import { getPrompt, readResource } from '../tools/library.ts';
import { transferHandlers } from './chat-transfer.ts';
import { composeHandlers } from './compose.ts';

export const chatHandlers = (parts: Parts): Handlers<typeof chatRequests & typeof contextRequests> => {
  const { chats, store, events, supervisor, agent, settings } = parts;
  const outbox = new Outbox({
    store,
    chats,
    emit: events.emit,
    async readResource(address) {
      const name = addressLabel(address);
      try {
        return { name, content: await readResource(supervisor.get(address.server), address) };
      } catch (error) {
        const { cause, fix } = explain(error);
        throw new Failure(`${name} could not be read: ${cause}`, fix);
      }
    },
  });
  events.subscribe(outbox.observe);
  const resolve = (target: TurnTarget) =>
    withProfile(
      target,
      settings(),
      supervisor.list().map(({ name }) => name),
    );

  function readBlob(blobId: string) {
    const blob = store.blobs.get(blobId);
    if (!blob) throw new Failure('This content is no longer stored.', 'Its chat may have been deleted.');
    return blob;
  }
  return {
    ...composeHandlers(parts, outbox),
    ...transferHandlers(parts),
    'chats.search': ({ query, limit }) => store.chats.search(query, limit),
    'chats.list': (page) => store.chats.list(page),
    'chats.open': ({ chatId }) => ({ ...chats.open(chatId), queue: store.queue.of(chatId), seq: events.seq }),
    'chats.showMessage': ({ chatId, messageId }) => chats.showMessage(chatId, messageId),
    'chats.update': ({ chatId, ...changes }) => chats.update(chatId, changes),
    'chats.delete': ({ chatId }) => chats.delete(chatId),
    'chats.send': async ({ text, files, resources, allow, replaces, ...target }) => ({
      chatId: await outbox.send(resolve(target), { text, files, resources }, { allow, replaces }),
    }),

    async 'chats.sendPrompt'({ prompt, ...target }) {
      const name = qualifiedName(prompt.server, prompt.name);
      const said = (await getPrompt(supervisor.get(prompt.server), prompt)).map(({ role, content }) =>
        content.type === 'text'
          ? { role, text: content.text }
          : { role, text: '', attachments: [{ name, content: [content] }] },
      );
      if (said.length === 0) throw new Failure(`The prompt ${name} has no messages.`);
      return { chatId: await chats.send(resolve(target), said) };
    },
    'chats.retry': async ({ messageId, ...target }) => ({ chatId: await chats.retry(resolve(target), messageId) }),
    'chats.runTool': ({ name, arguments: args, ...target }) => ({ chatId: chats.runTool(resolve(target), name, args) }),
    'chats.stop': ({ chatId }) => chats.turnOf(chatId)?.stop(),
    'chats.cancelCall': ({ chatId, callId }) => chats.turnOf(chatId)?.cancelCall(callId),
    async 'context.use'(target) {
      const model = await agent.openModel(target);
      const opened = target.chatId ? chats.open(target.chatId) : undefined;
      const excludedServers = target.excludedServers ?? opened?.chat.excludedServers ?? [];
      const profile = opened?.chat.profile ?? null;
      return agent.measure({ excludedServers, profile }, opened?.messages ?? [], model);
    },
    'blobs.read'({ blobId }) {
      const { mimeType, data } = readBlob(blobId);
      return { mimeType, data: data.toString('base64') };
    },
    'blobs.readText': ({ blobId }) => readBlob(blobId).data.toString(),
  };
};

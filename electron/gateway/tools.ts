import {
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  type Server,
  type ServerContext,
  type Tool,
} from '@modelcontextprotocol/server';
import type { JsonObject } from '../contract/common.ts';
import { errorText } from '../contract/failure.ts';
import { type Door, type DoorCall, wireName } from '../host/index.ts';

export interface GatewayOptions {
  door: Door;
  /** Offer a directory with `find_tools` and `call_tool` in place of every tool. */
  compact: boolean;
}

/** The client's cancellation and its wish for progress, as the host takes them. */
export function passThrough({ mcpReq }: ServerContext, scope?: string): DoorCall {
  const progressToken = mcpReq._meta?.progressToken;
  return {
    signal: mcpReq.signal,
    scope,
    onProgress(progress) {
      if (progressToken === undefined) return;
      mcpReq.notify({ method: 'notifications/progress', params: { progressToken, ...progress } }).catch(() => {});
    },
  };
}

/** Output schemas are left out: a client on the 1.x SDK loses its whole list to one that it cannot compile. */
export function listTools({ door, compact }: GatewayOptions) {
  if (compact) return door.compactDefinitions() as Tool[];
  return door.definitions().map(({ name, title, description, inputSchema, annotations }) => ({
    name: wireName(name),
    ...{ title, description, inputSchema, annotations },
  }));
}

const textResult = (text: string): CallToolResult => ({ content: [{ type: 'text', text }] });

/** `realNames` remembers what was looked up, so that a call costs the same among any number of tools. */
export function serveTools(server: Server, options: GatewayOptions, scope: string, realNames: Map<string, string>) {
  const { door, compact } = options;

  async function realName(wire: string) {
    const find = () => door.tools().find(({ name }) => wireName(name) === wire || name === wire)?.name;
    const name = realNames.get(wire) ?? find() ?? (await door.discovered().then(find));
    if (!name) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool named "${wire}".`);
    realNames.set(wire, name);
    return name;
  }

  async function call(wire: string, args: JsonObject, call: DoorCall) {
    if (compact && wire === 'find_tools') {
      await door.discovered();
      return textResult(await door.find(String(args.query ?? '')));
    }
    const name = compact && wire === 'call_tool' ? undefined : await realName(wire);
    try {
      const inner = name ? { name, arguments: args } : door.unwrap(args);
      const { content, structuredContent, isError } = await door.call(inner.name, inner.arguments, call);
      return { content, structuredContent, isError } as CallToolResult;
    } catch (error) {
      return { ...textResult(errorText(error)), isError: true };
    }
  }

  server.setRequestHandler('tools/list', async () => {
    await door.discovered();
    return { tools: listTools(options) };
  });
  server.setRequestHandler('tools/call', async ({ params }, context) =>
    server.projectCallToolResult(
      await call(params.name, params.arguments ?? {}, passThrough(context, scope)),
      undefined,
    ),
  );
}

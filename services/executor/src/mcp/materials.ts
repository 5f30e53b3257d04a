import type { Client } from '@modelcontextprotocol/client';
import type { JsonObject, Material } from '@secondkey/protocol';
import { z } from 'zod';
import type { McpResult } from './fit.ts';

const Block = z.record(z.string(), z.json());
const Resource = z.looseObject({ contents: z.array(Block) });
const Prompt = z.looseObject({ messages: z.array(z.object({ role: z.string(), content: Block })) });

/**
 * Reads a resource or a prompt, and gives it the form of a tool's result, with a block for each content or message.
 * The SDK's own methods could answer from a cache.
 */
export async function readMaterial(
  client: Client,
  material: Material,
  { arguments: args, _meta }: { arguments: JsonObject; _meta: JsonObject },
  timeout: number,
): Promise<McpResult> {
  if (material.as === 'prompt') {
    const params = { name: material.name, arguments: args, _meta };
    const { messages } = await client.request({ method: 'prompts/get', params }, Prompt, { timeout });
    return { content: messages.map(({ role, content }) => ({ ...content, role })) };
  }
  const params = { uri: args.uri, _meta };
  const { contents } = await client.request({ method: 'resources/read', params }, Resource, { timeout });
  return { content: contents.map((resource) => ({ type: 'resource', resource })) };
}

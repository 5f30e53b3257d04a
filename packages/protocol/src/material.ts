import { z } from 'zod';

export const uriLengthMax = 2048;

const ofResource = { name: z.string(), mimeType: z.string().optional() };

/** What an MCP server offers beside tools. To the policy, each is a tool that reads it. */
export const Material = z.discriminatedUnion('as', [
  z.object({ as: z.literal('resource'), ...ofResource, uri: z.string() }),
  z.object({ as: z.literal('template'), ...ofResource, uriTemplate: z.string() }),
  z.object({
    as: z.literal('prompt'),
    name: z.string(),
    arguments: z
      .array(
        z.object({ name: z.string(), description: z.string().optional(), required: z.boolean().optional() }),
      )
      .optional(),
  }),
]);
export type Material = z.infer<typeof Material>;

import type { Tool } from '@modelcontextprotocol/server';
import { type JsonObject, sha256, type ToolInfo } from '@secondkey/protocol';

export const statusTool = 'secondkey_status';
export const repeatTool = 'secondkey_repeat';

const ticketSchema: Tool['inputSchema'] = {
  type: 'object',
  properties: { ticket: { type: 'string', description: 'The ticket that an earlier answer gave.' } },
  required: ['ticket'],
  additionalProperties: false,
};

const ownTools: Tool[] = [
  {
    name: statusTool,
    description: 'Wait a little for a call that was pending, and get its result. Never starts a call.',
    inputSchema: ticketSchema,
    annotations: { readOnlyHint: true },
  },
  {
    name: repeatTool,
    description:
      'Make a call that has ended one more time, on purpose, with the arguments that you gave it. ' +
      'It takes effect again. Never use this to retry or to collect a result.',
    inputSchema: ticketSchema,
    annotations: { readOnlyHint: false },
  },
];

/**
 * A tool's own name where every model provider takes it, and otherwise an alias that ends in its hash. A name that
 * looks like an alias gets one too, so no two tools share a name, whichever others the policy holds.
 */
export function mcpName(name: string): string {
  if (/^[\w-]{1,64}$/.test(name) && !isTaken(name)) return name;
  return `${name.replace(/[^\w-]/g, '_').slice(0, 50)}--${sha256(name).slice(0, 12)}`;
}

const isTaken = (name: string) => name === statusTool || name === repeatTool || /--[0-9a-f]{12}$/.test(name);

/** A tool with an alias can still be called by its own name. */
export const isCalled = ({ name }: ToolInfo, called: string) =>
  called === mcpName(name) || (called === name && !isTaken(name));

/** No tool has an output schema, as a result that a person confirmed or that was cut short would fail it. */
export function catalogue(tools: ToolInfo[]): Tool[] {
  const offered = tools
    .filter(({ material }) => !material)
    .map(({ name, description, args, risk }) => ({
      name: mcpName(name),
      ...(description !== null && { description }),
      inputSchema: inputSchema(args ?? {}),
      annotations: { readOnlyHint: risk === 'read' },
    }));
  return [...offered, ...ownTools];
}

/** Clients refuse the whole list over one schema that lacks `type: object` or has a boolean property. */
function inputSchema(schema: JsonObject): Tool['inputSchema'] {
  const properties = Object.entries(schema.properties ?? {}).map(([name, property]) => {
    if (typeof property !== 'boolean') return [name, property];
    return [name, property ? {} : { not: {} }];
  });
  return { ...schema, type: 'object', properties: Object.fromEntries(properties) };
}

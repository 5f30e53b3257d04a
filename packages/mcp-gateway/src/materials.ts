// A server's resources and prompts are tools of the policy. Here they get their own form back.
import {
  type GetPromptResult,
  type Prompt,
  type ReadResourceResult,
  type Resource,
  type ResourceTemplateType,
  UriTemplate,
} from '@modelcontextprotocol/server';
import { isJsonObject, type JsonObject, type ToolInfo } from '@secondkey/protocol';
import { mcpName } from './catalogue.ts';

const described = ({ description }: ToolInfo) => (description === null ? {} : { description });

export const resourcesIn = (tools: ToolInfo[]): Resource[] =>
  tools.flatMap((tool) => {
    if (tool.material?.as !== 'resource') return [];
    const { name, uri, mimeType } = tool.material;
    return { name, uri, mimeType, ...described(tool) };
  });

export const templatesIn = (tools: ToolInfo[]): ResourceTemplateType[] =>
  tools.flatMap((tool) => {
    if (tool.material?.as !== 'template') return [];
    const { name, uriTemplate, mimeType } = tool.material;
    return { name, uriTemplate, mimeType, ...described(tool) };
  });

export const promptsIn = (tools: ToolInfo[]): Prompt[] =>
  tools.flatMap((tool) =>
    tool.material?.as === 'prompt'
      ? { name: promptName(tool), arguments: tool.material.arguments, ...described(tool) }
      : [],
  );

/** As a tool of its server would be named. */
const promptName = ({ server, material }: ToolInfo) => mcpName(`${server}__${material?.name}`);

export const promptCalled = (tools: ToolInfo[], name: string) =>
  tools.find((tool) => tool.material?.as === 'prompt' && promptName(tool) === name);

/** A resource comes before a template. Of several templates of one server, the longest says the most. */
export function readersOf(tools: ToolInfo[], uri: string): ToolInfo[] {
  const exact = tools.filter(({ material }) => material?.as === 'resource' && material.uri === uri);
  if (exact.length > 0) return exact;
  const templateOf = ({ material }: ToolInfo) => (material?.as === 'template' ? material.uriTemplate : '');
  const fixedLength = (tool: ToolInfo) => templateOf(tool).replace(/\{[^{}]*\}/g, '').length;
  return tools
    .filter((tool) => templateOf(tool) && fits(templateOf(tool), uri))
    .toSorted((a, b) => fixedLength(b) - fixedLength(a))
    .filter(({ server }, index, all) => all.findIndex((tool) => tool.server === server) === index);
}

function fits(template: string, uri: string): boolean {
  try {
    return new UriTemplate(template).match(uri) !== null;
  } catch {
    // One server's malformed template must not keep the others' resources from being read.
    return false;
  }
}

const blocksOf = (result: unknown): JsonObject[] =>
  isJsonObject(result) && Array.isArray(result.content) ? result.content.filter(isJsonObject) : [];

export const asResource = (result: unknown) =>
  ({ contents: blocksOf(result).map(({ resource }) => resource) }) as ReadResourceResult;

export const asPrompt = (result: unknown) =>
  ({ messages: blocksOf(result).map(({ role, ...content }) => ({ role, content })) }) as GetPromptResult;

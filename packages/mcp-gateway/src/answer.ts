import { type CallToolResult, isCallToolResult } from '@modelcontextprotocol/server';
import { type Action, isJsonObject } from '@secondkey/protocol';
import type { SecondkeyError } from '@secondkey/sdk';
import { hasNews } from '@secondkey/sdk/internal';
import { repeatTool, statusTool } from './catalogue.ts';
import { endOf } from './series.ts';

interface Circumstances {
  /** The tool is an MCP server's, so its result is relayed. */
  relay: boolean;
  /** The action had ended before this request, which a model that wanted a new call must be told. */
  stored: boolean;
  /** From now on, the same call is a new one. */
  isFresh: boolean;
}

const metaKey = 'secondkey/action';
const text = (text: string) => ({ type: 'text' as const, text });

/** The tool's result as it is if the call ran as proposed, and otherwise after a notice for the model. */
export function answerFor(action: Action, { relay, stored, isFresh }: Circumstances): CallToolResult {
  const { id: ticket, status, code, result } = action;
  const { content, structuredContent, isError } = relay && isRelayable(result) ? result : asContent(result);
  const notice = noticeFor(action, stored, isFresh);
  // A host may show the model either form alone.
  const blocks =
    structuredContent !== undefined && content.every(isExecutorNotice)
      ? [text(JSON.stringify(structuredContent)), ...content]
      : content;
  const told = [notice ?? [], content.filter(isExecutorNotice).map((block) => block.text)].flat().join(' ');
  return {
    content: notice ? [text(notice), ...blocks] : blocks,
    ...(structuredContent !== undefined && {
      structuredContent:
        told && isJsonObject(structuredContent)
          ? { ...structuredContent, secondkey: told }
          : structuredContent,
    }),
    isError: status !== 'executed' || isError === true,
    _meta: { [metaKey]: { status, code, ticket, stored } },
  };
}

export function answerForError({ status, code, message }: SecondkeyError): CallToolResult {
  if (code !== 'unreachable' && status !== null && status < 500 && status !== 429) {
    return refusal(code, message);
  }
  const notice =
    'The approval gate gave no answer. Do not assume that the call ran, and do not do it in another way. ' +
    'It is safe to send exactly this request again later.';
  return { content: [text(notice)], isError: true, _meta: { [metaKey]: { status: 'unavailable', code } } };
}

export function refusal(code: string, why: string): CallToolResult {
  return {
    content: [text(`The request was refused: ${why}`)],
    isError: true,
    _meta: { [metaKey]: { status: 'refused', code } },
  };
}

function noticeFor(action: Action, stored: boolean, isFresh: boolean): string | undefined {
  const { id, status, final, message, result } = action;
  const ticket = JSON.stringify({ ticket: id });
  if (status === 'unknown') return `${message} Later, ${statusTool} with ${ticket} says what they found.`;
  if (!final) return `Pending. ${message} To collect the result, call ${statusTool} with ${ticket}.`;

  const again = isFresh
    ? 'If it is needed once more, make the call again.'
    : `Only if it is needed once more, on purpose, call ${repeatTool} with ${ticket}.`;
  if (stored)
    return `Nothing ran just now: this is the answer to the same call, which ended at ${endOf(action)}. ${message} ${again}`;
  return status !== 'executed' || hasNews(action) || result === null ? message : undefined;
}

/** The executor adds one to a result that it has cut, or that came from a new session. */
const isExecutorNotice = (block: CallToolResult['content'][number]): block is ReturnType<typeof text> =>
  block.type === 'text' && block.text.startsWith('[Secondkey: ');

const isRelayable = (result: unknown): result is CallToolResult =>
  isJsonObject(result) && 'content' in result && isCallToolResult(result);

function asContent(result: unknown): CallToolResult {
  if (result === null) return { content: [] };
  const { contentType, base64: data } = Object(result) as Record<string, unknown>;
  const [mimeType] = /^image\/(png|jpeg|gif|webp)\b/.exec(String(contentType)) ?? [];
  // An HTTP tool's picture, which as text would be of no use to a model.
  if (mimeType && typeof data === 'string') return { content: [{ type: 'image', mimeType, data }] };
  return { content: [text(typeof result === 'string' ? result : JSON.stringify(result))] };
}

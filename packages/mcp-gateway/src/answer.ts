import {
  type CallToolResult,
  isCallToolResult,
  ProtocolError,
  ProtocolErrorCode,
} from '@modelcontextprotocol/server';
import { type Action, isJsonObject } from '@secondkey/protocol';
import type { SecondkeyError } from '@secondkey/sdk';
import { hasNews } from '@secondkey/sdk/internal';
import type { Outcome } from './calls.ts';
import { repeatTool, statusTool } from './catalogue.ts';
import { endOf } from './series.ts';

/** Whom an answer is for. */
export interface Reader {
  runId: string | undefined;
  pageOf: (action: Action) => string;
}

const metaKey = 'secondkey/action';
const withheld = 'Its result is not shown, as the call was made in another run, which has its marks.';
const text = (text: string) => ({ type: 'text' as const, text });

/** The tool's result as it is if the call ran as proposed, and otherwise after a notice for the model. */
export function answerFor(outcome: Outcome, reader: Reader): CallToolResult {
  const { action, tool, stored } = outcome;
  const { id: ticket, status, code } = action;
  const isWithheld = isOfAnotherRun(outcome, reader);
  const result = isWithheld ? null : action.result;
  const { content, structuredContent, isError } =
    tool?.server && isRelayable(result) ? result : asContent(result);
  const notice = isWithheld
    ? `${noticeFor(outcome, reader) ?? action.message} ${withheld}`
    : noticeFor(outcome, reader);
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
    _meta: { [metaKey]: { status, code: isWithheld ? 'other_run' : code, ticket, stored } },
  };
}

/** The result would reach this run without the marks that it left on its own. A call with no run has them all. */
const isOfAnotherRun = ({ action }: Outcome, { runId }: Reader) =>
  action.result !== null && Boolean(action.marks) && runId !== undefined && runId !== action.context.runId;

/** For a resource or a prompt, whose answer has no room for a notice. Anything but all of it is an error. */
export function wholeResult(outcome: Outcome, reader: Reader): unknown {
  const { action } = outcome;
  const { id: ticket, status, code, final, message, result, receipt } = action;
  const fault = (why: string, code: Action['code']) =>
    new ProtocolError(ProtocolErrorCode.InternalError, why, { [metaKey]: { status, code, ticket } });
  if (isOfAnotherRun(outcome, reader)) throw fault(withheld, 'other_run');
  if (status === 'executed' && !receipt?.truncated && isRelayable(result)) return result;
  const said = isRelayable(result)
    ? result.content.filter(status === 'executed' ? isExecutorNotice : isText)
    : [];
  const standing = final ? message : `Pending. Ask again to collect it. ${progressOf(action, reader.pageOf)}`;
  throw fault([standing, ...said.map((block) => block.text)].join(' '), code);
}

/** For the person at the client. */
export function progressOf(action: Action, pageOf: Reader['pageOf']): string {
  const standing = action.status === 'pending' ? "waiting for a person's approval" : action.status;
  return `The call is ${standing}: ${pageOf(action)}`;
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

function refusal(code: string, why: string): CallToolResult {
  return {
    content: [text(`The request was refused: ${why}`)],
    isError: true,
    _meta: { [metaKey]: { status: 'refused', code } },
  };
}

function noticeFor({ action, stored, isFresh }: Outcome, { pageOf }: Reader): string | undefined {
  const { id, status, final, message, result } = action;
  const ticket = JSON.stringify({ ticket: id });
  if (status === 'unknown') return `${message} Later, ${statusTool} with ${ticket} says what they found.`;
  const review = status === 'pending' ? ` A person can review it at <${pageOf(action)}>.` : '';
  if (!final) return `Pending. ${message}${review} To collect the result, call ${statusTool} with ${ticket}.`;

  const again = isFresh
    ? 'If it is needed once more, make the call again.'
    : `Only if it is needed once more, on purpose, call ${repeatTool} with ${ticket}.`;
  if (stored)
    return `Nothing ran just now: this is the answer to the same call, which ended at ${endOf(action)}. ${message} ${again}`;
  return status !== 'executed' || hasNews(action) || result === null ? message : undefined;
}

type Block = CallToolResult['content'][number];
type Text = ReturnType<typeof text>;

const isText = (block: Block): block is Text => block.type === 'text';

/** The executor adds one to a result that it has cut, or that came from a new session. */
const isExecutorNotice = (block: Block): block is Text =>
  isText(block) && block.text.startsWith('[Secondkey: ');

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

import { emergencyRoles } from '@secondkey/authority';
import { describeOffers, describePart, describeString } from '@secondkey/console/wording';
import { type Action, shorten, showHidden } from '@secondkey/protocol';
import { quoted, quotedJson, table } from './text.ts';

const summaryLengthMax = 60;

/** The whole action. Nothing is cut, and whatever may hold an agent's, tool's or person's words is quoted. */
export function describeAction(action: Action): string[] {
  const { status, code, edit, closedBy, recheck } = action;
  const fields = Object.entries({
    Action: action.id,
    Status: code && code !== status ? `${status} (${code})` : status,
    Tool: action.tool,
    Agent: action.agent,
    Proposed: action.createdAt,
    Deadline: action.expiresAt,
    Replaces: action.supersedes,
    'Replaced by': action.supersededBy,
    Undoes: action.undoes,
    Rollback: action.undoneBy,
    'Escalated to': action.escalatedTo.join(', '),
    Erased: action.erasedAt,
    Content: action.withheld && 'withheld by policy',
    Hash: action.payloadHash,
  });

  return [
    ...table(fields.flatMap(([name, value]) => (value ? [[name, value]] : []))),
    ...section('This cannot be undone', action.irreversible),
    ...section('Summary, filled in from the arguments', action.summary),
    ...section(`Arguments, ${edit ? 'as edited' : 'written by the agent'}`, action.args),
    ...section("The agent's own arguments, before the edit", edit?.original),
    ...section(`Comment on the edit by ${edit?.editors.at(-1)}`, edit?.comment),
    ...section('Context, written by the agent and not checked', action.context),
    ...section('Facts that policy read', action.facts),
    ...section(`Verdict: ${action.verdict}`, action.reason),
    ...section(
      `Verdict just before the call: ${recheck?.verdict}`,
      recheck?.verdict === 'block' ? recheck.reason : null,
    ),
    ...describeParts(action),
    ...describeSeats(action),
    ...(status === 'pending' ? offersOf('With approve --remember', action) : []),
    ...(action.coveredBy ?? []).flatMap(({ id, voter, action: voted, use, each }) => [
      '',
      `Covered by ${id}${showHidden(describeString({ each }))}, the vote of ${voter} on ${voted} (use ${use})`,
    ]),
    ...action.votes.flatMap(({ by, decision, at, comment, rememberedAs, emergency }) =>
      remark(
        `${by} voted ${decision}${emergency ? ' in an emergency' : ''} at ${at}${rememberedAs?.length ? `, remembered as ${rememberedAs.join(', ')}` : ''}`,
        comment,
      ),
    ),
    ...(closedBy ? remark(`Closed by ${closedBy.id}`, closedBy.comment) : []),
    ...section(
      `Result, from the tool${action.receipt?.truncated ? ', cut at the size limit' : ''}`,
      action.result,
    ),
    ...section('Message to the agent', action.message),
  ];
}

/** What a reviewer needs for a vote. */
export function describeRequest(action: Action): string[] {
  const { workspace, cwd, subagent, links, confined, onBehalfOf } = action.context;
  const reasons = action.rules.filter(({ verdict }) => verdict === 'ask').map(({ reason }) => reason);
  return [
    showHidden(`${action.agent} asks to use ${action.tool}`),
    ...section('This cannot be undone', action.irreversible),
    ...section(`Arguments, ${action.edit ? 'as edited' : 'written by the agent'}`, action.args),
    ...section("Where, by the agent's word", {
      cwd: cwd ?? workspace,
      links,
      subagent,
      confined,
      onBehalfOf,
    }),
    ...section('Facts that policy read', action.facts),
    ...section('Why you are asked', reasons.join('\n') || action.reason),
    ...describeParts(action),
    ...offersOf('If it is remembered', action),
  ];
}

function offersOf(heading: string, { agent, rememberable = [] }: Action): string[] {
  return describeOffers(agent, rememberable).flatMap(({ sentence, strings }) =>
    section(heading, [sentence, ...strings.map((each) => `  - ${showHidden(each)}`)].join('\n')),
  );
}

function section(heading: string, content: unknown): string[] {
  if (content === null || content === undefined || JSON.stringify(content) === '{}') return [];
  return ['', heading, ...(typeof content === 'string' ? quoted(content) : quotedJson(content))];
}

function remark(heading: string, comment: string | null): string[] {
  return ['', heading, ...(comment ? quoted(comment) : [])];
}

/** Only the parts that the verdict is about. */
function describeParts({ analysis, rules, verdict }: Action): string[] {
  const deciding = rules.filter((rule) => rule.verdict === verdict);
  return (analysis?.parts ?? []).flatMap((part) => {
    const ids = deciding.filter(({ id }) => part.rules.includes(id)).map(({ id }) => id);
    return ids.length > 0
      ? section(
          `The part that matches ${ids.join(', ')}`,
          [part.text, ...describePart(part).map((line) => `  ${line}`)].join('\n'),
        )
      : [];
  });
}

function describeSeats({ seats, asks, status }: Action): string[] {
  if (seats.length === 0) return [];
  const rows = seats.map(({ rule, roles, filledBy, skipped }) => [
    `  ${rule}`,
    roles.join(' or '),
    skipped ? `(skipped by ${filledBy})` : (filledBy ?? '(open)'),
  ]);
  const standIns = status === 'pending' ? emergencyRoles(asks).join(' or ') : '';
  const offer = standIns
    ? [`  If it cannot wait, ${standIns} may approve with --emergency --comment REASON.`]
    : [];
  return ['', 'Reviewers, by rule and role', ...table(rows), ...offer];
}

export function listActions(actions: readonly Action[]): string[] {
  if (actions.length === 0) return ['No actions.'];
  return table([
    ['ID', 'STATUS', 'AGENT', 'TOOL', 'SUMMARY'],
    ...actions.map(({ id, status, agent, tool, summary }) => [
      id,
      status,
      agent,
      tool,
      shorten(showHidden(summary ?? ''), summaryLengthMax),
    ]),
  ]);
}

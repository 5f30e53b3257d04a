import { emergencyRoles } from '@secondkey/authority';
import { whenRechecked } from '@secondkey/console/readings';
import { describeOffers, describeString, wouldHave } from '@secondkey/console/wording';
import { type Action, shorten, showHidden } from '@secondkey/protocol';
import {
  describeMarkedBy,
  describeParts,
  describePreviews,
  describeReadings,
  describeResult,
  leadOf,
} from './evidence.ts';
import { quoted, section, table } from './text.ts';

const summaryLengthMax = 60;

/** The whole action. Nothing is cut, and whatever may hold an agent's, tool's or person's words is quoted. */
export function describeAction(action: Action, earlier: readonly Action[] = []): string[] {
  const { status, code, edit, closedBy, recheck, observed } = action;
  const fields = Object.entries({
    Action: action.id,
    Status: code && code !== status ? `${status} (${code})` : status,
    Tool: action.tool,
    Agent: action.agent,
    Proposed: action.createdAt,
    Deadline: action.expiresAt,
    Replaces: action.supersedes,
    'Replaced by': action.supersededBy,
    Marks: action.marks?.join(', '),
    Undoes: action.undoes,
    Rollback: action.undoneBy,
    'Escalated to': action.escalatedTo.join(', '),
    Erased: action.erasedAt,
    Content: action.withheld && 'withheld by policy',
    Hash: action.payloadHash,
  });

  return [
    ...leadOf(action),
    ...table(fields.flatMap(([name, value]) => (value ? [[name, value]] : []))),
    ...section('This cannot be undone', action.irreversible),
    ...section('Summary, filled in from the arguments', action.summary),
    ...section(`Arguments, ${edit ? 'as edited' : 'written by the agent'}`, action.args),
    ...section("The agent's own arguments, before the edit", edit?.original),
    ...section(`Comment on the edit by ${edit?.editors.at(-1)}`, edit?.comment),
    ...section('Context, written by the agent and not checked', action.context),
    ...describeReadings(action),
    ...section(`Verdict: ${action.verdict}`, action.reason),
    ...(observed
      ? remark(`Observed and not enforced: policy ${wouldHave[observed.verdict]}`, observed.reason)
      : []),
    ...section(
      `Verdict ${whenRechecked(action)}: ${recheck?.verdict}`,
      recheck?.verdict === action.verdict && recheck?.verdict !== 'block' ? null : recheck?.reason,
    ),
    ...describeMarkedBy(action, earlier),
    ...describeParts(action),
    ...describePreviews(action),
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
    ...(action.emergencyReviews ?? []).flatMap(({ by, at, flagged, comment }) =>
      remark(`${by} ${flagged ? 'FLAGGED' : 'acknowledged'} the emergency approval at ${at}`, comment),
    ),
    ...(closedBy ? remark(`Closed by ${closedBy.id}`, closedBy.comment) : []),
    ...describeResult(action),
    ...section('Message to the agent', action.message),
  ];
}

/** What a reviewer needs for a vote. */
export function describeRequest(action: Action, earlier: readonly Action[]): string[] {
  const { workspace, cwd, subagent, links, confined, onBehalfOf } = action.context;
  const reasons = action.rules.filter(({ verdict }) => verdict === 'ask').map(({ reason }) => reason);
  return [
    ...leadOf(action),
    showHidden(
      `${action.agent}${action.owner ? `, owned by ${action.owner},` : ''} asks to use ${action.tool}`,
    ),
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
    ...describeMarkedBy(action, earlier),
    ...describeParts(action),
    ...describePreviews(action),
    ...offersOf('If it is remembered', action),
  ];
}

function offersOf(heading: string, { agent, rememberable = [] }: Action): string[] {
  return describeOffers(agent, rememberable).flatMap(({ sentence, strings }) =>
    section(heading, [sentence, ...strings.map((each) => `  - ${showHidden(each)}`)].join('\n')),
  );
}

function remark(heading: string, comment: string | null): string[] {
  return ['', heading, ...(comment ? quoted(comment) : [])];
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
  const hasObserved = actions.some(({ observed }) => observed);
  const hasMarks = actions.some(({ marks }) => marks);
  return table([
    [
      'ID',
      'STATUS',
      'AGENT',
      'TOOL',
      ...(hasMarks ? ['MARKS'] : []),
      ...(hasObserved ? ['OBSERVED'] : []),
      'SUMMARY',
    ],
    ...actions.map(({ id, status, agent, tool, marks = [], observed, summary }) => [
      id,
      status,
      agent,
      tool,
      ...(hasMarks ? [marks.join(',')] : []),
      ...(hasObserved ? [observed?.verdict ?? ''] : []),
      shorten(showHidden(summary ?? ''), summaryLengthMax),
    ]),
  ]);
}

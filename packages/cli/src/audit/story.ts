import { movesBetween } from '@secondkey/console/readings';
import { wouldHave } from '@secondkey/console/wording';
import type { AnchorCheck, CheckedProof } from '@secondkey/verifier/evidence';
import { type Ask, shorten, showHidden } from '@secondkey/protocol';
import type { Chapter, Step } from '@secondkey/verifier';
import { listMoves } from '../terminal/evidence.ts';
import { quoted, quotedJson } from '../terminal/text.ts';
import { describeWitnessed } from './witnesses.ts';

const verdicts = { allow: 'allowed it', warn: 'allowed it with a warning', block: 'blocked it' };
const decisions = { approve: 'approved', reject: 'rejected', edit: 'edited' };

const anchorChecks: Record<AnchorCheck, string> = {
  not_checked:
    'Checked offline, with the audit key alone. Set SECONDKEY_ANCHORS to find the anchor in the bucket.',
  folder: 'The anchor is in the folder, which is not write-once.',
  weak_lock: 'The anchor is in the bucket, but its lock is weak or gone.',
  locked: 'The anchor is in the bucket, and locked.',
};

/** A checked proof in plain words. Whatever an agent, a person or a tool wrote is set off in a gutter. */
export function tellStory({
  action,
  entries,
  checkpoint,
  story,
  anchorCheck,
  anchorsUnread,
  witnessed,
}: CheckedProof & { valid: true }): string[] {
  return [
    `Valid proof of ${action}.`,
    ...story.actions.flatMap((chapter, index) => ['', ...tellChapter(chapter, story.actions[index - 1])]),
    '',
    ...story.policies.map(
      ({ version, text }) =>
        `Policy ${version.slice(0, 12)}: ${text === null ? 'its text is not in this proof' : '--json prints its text'}.`,
    ),
    `These ${entries} entries are among the ${checkpoint.size} that were anchored at ${checkpoint.time}.`,
    witnessed && anchorCheck === 'not_checked'
      ? `The anchor and its time are the audit key's word alone. ${anchorsUnread ?? 'SECONDKEY_ANCHORS is not set.'}`
      : anchorChecks[anchorCheck],
    ...describeWitnessed(witnessed, 'proof'),
    'A proof cannot show that nothing was left out, such as a later step or a lost role. Verify the whole log for that.',
  ];
}

function tellChapter(
  { id, tenant, agent, payloadHash, status, content, steps }: Chapter,
  before?: Chapter,
): string[] {
  const isAskedAgain = before?.steps.some(({ code }) => code === 'asked_again');
  const replacing = isAskedAgain ? 'The same call was asked again' : 'An edit put this in its place';
  const origin = before ? replacing : `${agent} proposed this`;
  const told = steps.flatMap((step, index) =>
    sentences(step, steps[index - 1]).map((sentence) => showHidden(`${step.time}  ${sentence}`)),
  );
  const heading = `${steps[0]?.time}  ${origin}, as ${id} in tenant ${tenant}:`;
  if (!content)
    return [
      heading,
      `  Its content is erased or withheld. Its payload's hash is ${payloadHash}.`,
      ...told,
      `It is ${status}.`,
    ];

  const { payload, reason, votes, result } = content;
  const { tool, args, context } = payload;
  return [
    heading,
    ...quotedJson({ tool, args, context }),
    ...told,
    ...tellReadings(content),
    ...(reason ? ["Policy's reason:", ...quoted(reason)] : []),
    ...votes.flatMap(({ by, comment }) => (comment ? [`${by} said:`, ...quoted(comment)] : [])),
    ...(result === null || result === undefined
      ? []
      : ['The tool answered:', ...quoted(shorten(JSON.stringify(result), 1000))]),
    `It is ${status}.`,
  ];
}

function tellReadings({ facts, recheckFacts }: NonNullable<Chapter['content']>): string[] {
  const first = Object.keys(facts).length > 0 ? ['The facts at its verdict:', ...quotedJson(facts)] : [];
  const moves = recheckFacts ? movesBetween(facts, recheckFacts) : [];
  if (moves.length === 0) return first;
  return [
    ...first,
    'The facts when policy looked again:',
    ...quotedJson(recheckFacts),
    'What changed between the two:',
    ...quoted(listMoves(moves)),
  ];
}

const describeAsk = ({ seats, stepUp }: Ask) =>
  seats.map((roles) => roles.join(' or ')).join(' and ') + (stepUp ? ', with a passkey' : '');

function sentences(step: Step, before: Step | undefined): string[] {
  const { judged, vote, seal, grant, receipt, closedBy, spotCheck, undoes, undoneBy, erased, status, code } =
    step;
  const outcome =
    judged &&
    (judged.verdict === 'ask'
      ? `asked for ${judged.asks.map(describeAsk).join('; ')}`
      : verdicts[judged.verdict]);
  const isUntold =
    before &&
    status !== before.status &&
    status !== 'pending' &&
    !(seal ?? grant ?? receipt ?? closedBy ?? vote);
  return [
    !before && undoes && `It is a rollback of ${undoes}.`,
    judged &&
      `Policy ${judged.policyVersion.slice(0, 12)} ${judged.isRecheck ? 'looked again and ' : ''}${outcome}.`,
    judged?.observed && `Observed and not enforced: it ${wouldHave[judged.observed]}.`,
    vote &&
      `${vote.id} (${vote.roles.join(', ')}) ${decisions[vote.decision]} it${vote.emergency ? ' in an emergency' : ''}${vote.passkey ? ' with a passkey' : ''}${vote.via ? ` in ${vote.via}` : ''}.`,
    ...(step.remembers ?? []).map(
      ({ id, expiresAt }) => `That vote was remembered as ${id}, until ${expiresAt}.`,
    ),
    ...(seal?.voters ?? []).map(
      ({ id, at, remembered }) =>
        remembered &&
        `It was covered by ${remembered.id}: ${id} approved ${remembered.action} at ${at}, and this is use ${remembered.use}.`,
    ),
    seal && `It was sealed, to run before ${seal.expiresAt}.`,
    grant && `The call was granted${grant.round > 1 ? ' again' : ''}.`,
    step.changed && `It made revision ${step.changed.revision} of ${step.changed.id}.`,
    receipt &&
      !step.changed &&
      `${receipt.id ? "The executor's signed receipt" : "The agent's own report"} says: ${receipt.outcome}.`,
    closedBy && `${closedBy} marked it ${status}.`,
    isUntold && `It became ${status}${code && code !== status ? ` (${code})` : ''}.`,
    spotCheck && `${spotCheck.by ?? 'Someone'} marked its spot check ${spotCheck.status}.`,
    undoneBy && `A rollback was asked for, as ${undoneBy}.`,
    erased && `Its content was erased by ${erased.by ?? 'policy'}.`,
  ].filter((sentence) => typeof sentence === 'string');
}

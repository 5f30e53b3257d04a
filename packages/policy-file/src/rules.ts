import { isOwnersAlone, ownerRole } from '@secondkey/authority';
import { mapAll, type Place } from '@secondkey/config/files';
import type { Variables } from './cel/environment.ts';
import { compileAmount, compileCondition, compileKey, compileStrings } from './cel/expression.ts';
import { fieldsOf } from './cel/fields.ts';
import type { RuleEntry } from './format.ts';
import { keyOf } from './history.ts';
import { compileMarksCondition } from './marks.ts';
import type { History, Review, Rule, Shared } from './policy.ts';
import type { Shape } from './shape.ts';

/** Owns the file's own `rules`. No key of `tools` is empty. */
export const everyTool = '';

/** A rule's name in the whole policy, under which its count is kept. */
export function refOf(owner: string, { id, countsAs = id }: RuleEntry): string {
  return countsAs.includes('#') ? countsAs : `${owner}#${countsAs}`;
}

/** `owner` is the key of the entry that holds the rules. */
export function compileRules(
  owner: string,
  entries: RuleEntry[],
  shapes: Variables<Shape>,
  shared: Shared,
  place: Place,
): Rule[] {
  const ids = new Set<string>();
  return mapAll(entries, (entry, index) => {
    const { id, when, verdict, reason, withhold } = entry;
    const at = place.at(index);
    if (ids.has(id)) throw at.at('id').error(`duplicate rule id "${id}"`);
    ids.add(id);
    if (withhold && verdict !== 'block')
      throw at.at('withhold').error('applies only with verdict: block, as any other call has to be stored');
    if (withhold && (entry.over ?? entry.firstSeen ?? entry.after ?? entry.without))
      throw at
        .at('withhold')
        .error('cannot go with over, firstSeen, after or without, which are settled as a call is stored');
    if (withhold && entry.mode === 'observe')
      throw at.at('mode').error('cannot be observe with withhold, as a call that runs has to be stored');
    const review = compileReview(entry, shared.review, at);
    const ruleHash = keyOf(owner, entry, review.seats, shared.hash);
    return {
      id,
      verdict,
      reason,
      when: when ? compileCondition(when, shapes, at.at('when')) : null,
      withholds: withhold,
      isObserved: withhold ? false : entry.mode && entry.mode === 'observe',
      isCommon: owner === everyTool,
      readsParts: when !== undefined && fieldsOf(when, 'parts').length > 0,
      mayReadGrounds: /\b(facts|original)\b/.test(when ?? ''),
      review,
      remember: compileRemember(ruleHash, entry, review, shapes, at.at('remember')),
      history: compileHistory(refOf(owner, entry), entry, shapes, shared, at),
    };
  });
}

const askKeys = ['reviewers', 'expiresIn', 'stepUp', 'chat', 'escalate', 'emergency', 'remember'] as const;

function compileReview(entry: RuleEntry, defaults: Review, place: Place): Review {
  const {
    verdict,
    reviewers = defaults.seats,
    expiresIn = defaults.expiresInMs,
    stepUp,
    chat,
    escalate,
    emergency,
  } = entry;
  const stray = verdict !== 'ask' && askKeys.find((key) => entry[key]);
  if (stray) throw place.at(stray).error('applies only with verdict: ask');
  if (chat && stepUp) throw place.at('chat').error('cannot go with stepUp, as a chat message has no passkey');
  if (escalate && escalate.after >= expiresIn) {
    throw place.at('escalate', 'after').error('must be shorter than expiresIn, or it would never happen');
  }
  for (const [key, roles] of [
    ['escalate', escalate?.to],
    ['emergency', emergency?.roles],
  ] as const) {
    if (roles?.includes(ownerRole))
      throw place.at(key).error(`cannot name ${ownerRole}, who can fill no seat but their own`);
    if (roles && reviewers.length > 0 && reviewers.every(isOwnersAlone))
      throw place
        .at(key)
        .error(
          `would have no effect, as nobody stands in for the owner. Write reviewers: [[${ownerRole}, ${roles.join(', ')}]]`,
        );
  }
  return {
    seats: reviewers,
    expiresInMs: expiresIn,
    ...(stepUp && { stepUp }),
    ...(chat && { chat }),
    ...(escalate && { escalate: { afterMs: escalate.after, to: escalate.to } }),
    ...(emergency && { emergency: { roles: emergency.roles, reviewWithinMs: emergency.reviewWithin } }),
  };
}

function compileRemember(
  ruleHash: string,
  { remember }: RuleEntry,
  { seats, stepUp }: Review,
  shapes: Variables<Shape>,
  place: Place,
): Rule['remember'] {
  if (!remember) return undefined;
  if (stepUp) throw place.error('cannot go with stepUp, as a passkey signs for one call');
  if (seats.length > 1) throw place.error('cannot go with several seats, as it keeps one vote');
  const { for: forMs, by, each, max = null } = remember;
  return {
    ruleHash,
    forMs,
    max,
    ...(by && { by: { source: by, value: compileKey(by, shapes, place.at('by')) } }),
    ...(each && { each: compileStrings(each, shapes, place.at('each')) }),
  };
}

function compileHistory(
  ref: string,
  entry: RuleEntry,
  shapes: Variables<Shape>,
  { marks }: Shared,
  place: Place,
): History | undefined {
  const { verdict, over, firstSeen } = entry;
  const onMarks = (['after', 'without'] as const).find((key) => entry[key]);
  if (onMarks && (over || firstSeen))
    throw place.at(onMarks).error(`cannot go with ${over ? 'over' : 'firstSeen'}: write two rules`);
  if (over && firstSeen) throw place.at('firstSeen').error('cannot go with over: write two rules');
  if ((over || firstSeen || onMarks) && verdict === 'allow') {
    throw place.at('verdict').error('a rule about history can warn, ask or block, but not allow');
  }
  if (onMarks) return { ref, ...compileMarksCondition(entry, shapes, marks, place) };
  if (firstSeen) {
    const value = compileKey(firstSeen, shapes, place.at('firstSeen'));
    return { ref, kind: 'firstSeen', source: firstSeen, value };
  }
  return (
    over && {
      ref,
      kind: 'over',
      sum: over.sum ? compileAmount(over.sum, shapes, place.at('over', 'sum')) : undefined,
      by: over.by ? compileKey(over.by, shapes, place.at('over', 'by')) : undefined,
      max: over.max,
      windowMs: over.window,
    }
  );
}

// The verdict on a call, and the terms that go with it.
import { isOwnersAlone } from '@secondkey/authority';
import {
  type BlockCode,
  type Edit,
  type Evaluation,
  type JsonObject,
  type Mark,
  type Payload,
  sha256,
  type Verdict,
} from '@secondkey/protocol';
import type { Part } from '@secondkey/shell';
import { analysisOf } from './analysis.ts';
import type { Variables } from './cel/environment.ts';
import { faultOf } from './cel/expression.ts';
import { decide, type Matches, onlyObserved, riskDefaults } from './decide.ts';
import { keyOf } from './history.ts';
import type { Rule, Tool } from './policy.ts';
import { askOf } from './remember.ts';

export type Ruling = Omit<
  Evaluation,
  'payloadHash' | 'policyVersion' | 'toolHash' | 'facts' | 'factsHash' | 'barred' | 'summary' | 'eraseAfterMs'
>;

/** What is learned on the way to a ruling. */
export interface Notes {
  /** The rules that are found not to apply. */
  cleared: Set<Rule>;
  /** A line for each expression that gave an error. They quote no value. */
  faults: string[];
  /** The marks that the call leaves if it runs. */
  leaves: Mark[];
}

/** What was worked out about a call that no error and no rule has blocked. */
interface Found extends Matches {
  facts: JsonObject;
  variables: Variables<unknown>;
  parts: readonly Part[] | undefined;
  isRead: boolean;
  resource: string | undefined;
  rowsMax: Evaluation['rowsMax'];
}

export function ruleOn(tool: Tool, payload: Payload, edit: Edit | null, found: Found, notes: Notes): Ruling {
  const { matched, tests, firstSeen, facts, variables, isRead, resource, rowsMax } = found;
  const { isObserved } = tool;
  const usual = isObserved ? onlyObserved : riskDefaults[isRead ? 'read' : tool.risk];
  const deciding = decide(usual, tool.defaultReview, matched, edit !== null);
  const [first] = deciding;
  const { verdict, reason } = first;
  const { rememberRejection: withinMs } = tool;
  const asking = verdict === 'ask' ? deciding : [];
  const unowned = asking.find((rule) => lacksOwner(rule, payload));
  if (unowned) return block('owner_required', whyOwnerless(unowned, payload), matched);
  const demands = new Map(
    [...asking, ...tests.map(({ rule }) => rule)]
      .filter((rule) => rule.verdict === 'ask' && !rule.isObserved)
      .map((rule) => [rule, askOf(rule, tool, payload, facts, variables)]),
  );
  // Whoever is asked must not be the person whom the call is for.
  const nameless = blockIfNameless(tool, payload);
  if (nameless && demands.size > 0) return nameless;
  const offers = [...demands.values()].flatMap((demand) => demand.offers ?? []);
  const mayApprove = edit && tool.editorMayApprove?.(variables);
  // These block nothing, and leave the call needing more of people. The reason tells them why.
  const lapses = [
    ...asking.flatMap((rule) => demands.get(rule)?.fault ?? []),
    ...(mayApprove && 'error' in mayApprove ? [faultOf('editorMayApprove', mayApprove)] : []),
  ];
  notes.faults.push(...new Set([...lapses, ...[...demands.values()].flatMap((each) => each.fault ?? [])]));
  return {
    verdict,
    code: null,
    reason: lapses.length > 0 ? `${reason} (not worked out: ${lapses.join('; ')})` : reason,
    rules: listed(matched),
    asks: asking.flatMap((rule) => demands.get(rule)?.ask ?? []),
    expiresInMs: asking.length > 0 ? Math.min(...asking.map(({ review }) => review.expiresInMs)) : null,
    resource: resource === undefined ? null : sha256(`${payload.tenant}\n${resource}`),
    editorMayApprove: Boolean(mayApprove && 'value' in mayApprove && mayApprove.value),
    spotCheck: verdict === 'warn' || (verdict === 'allow' && lotOf(payload) < (tool.sample ?? 0)),
    ...(isRead && { isRead }),
    ...(rowsMax !== undefined && { rowsMax }),
    irreversible: isRead ? null : (tool.irreversible ?? null),
    undoable: !isRead && tool.undo !== undefined,
    history: tests.map(({ rule, ref, test }) => ({
      ref,
      test,
      id: rule.id,
      verdict: rule.verdict,
      reason: rule.reason,
      ask: demands.get(rule)?.ask ?? null,
      expiresInMs: demands.has(rule) ? rule.review.expiresInMs : null,
      precedes: tool.rules.indexOf(rule) < tool.rules.indexOf(first),
      ...(lacksOwner(rule, payload) && { verdict: 'block', reason: whyOwnerless(rule, payload), ask: null }),
      ...(rule.isObserved && {
        verdict: 'allow',
        observed: lacksOwner(rule, payload) ? 'block' : rule.verdict,
      }),
    })),
    marks: firstSeen,
    repeats:
      typeof withinMs === 'number' && (!isObserved || demands.size > 0)
        ? { key: sameCallKey(payload), withinMs }
        : null,
    run: tool.terms,
    ...analysed(tool, verdict, found),
    ...(offers.length > 0 && { rememberable: offers }),
  };
}

export const blockIfNameless = (tool: Tool, payload: Payload) =>
  tool.requireOnBehalfOf &&
  !payload.context.onBehalfOf?.trim() &&
  block('on_behalf_of_required', 'the call must say in context.onBehalfOf whom it is for');

export const analysed = (
  tool: Tool,
  verdict: Verdict,
  { parts, matched, variables }: Pick<Found, 'parts' | 'matched' | 'variables'>,
) =>
  tool.parts && parts && verdict !== 'allow' && { analysis: analysisOf(parts, matched, verdict, variables) };

const lacksOwner = ({ verdict, review }: Rule, { owner }: Payload) =>
  verdict === 'ask' && !owner && review.seats.some(isOwnersAlone);

const whyOwnerless = ({ id }: Rule, { agent }: Payload) =>
  `the rule ${id} asks the agent's owner, and ${agent} has none. An admin can give it one`;

/** From 0 up to 1. It comes from the salt, so it is the same on redelivery and the agent cannot choose it. */
const lotOf = ({ salt }: Payload) => Number.parseInt(sha256(salt).slice(0, 8), 16) / 2 ** 32;

export function block(code: BlockCode, reason: string, matched: Rule[] = []): Ruling {
  return {
    verdict: 'block',
    code,
    reason,
    rules: listed(matched),
    asks: [],
    expiresInMs: null,
    resource: null,
    editorMayApprove: false,
    spotCheck: false,
    irreversible: null,
    undoable: false,
    history: [],
    marks: [],
    repeats: null,
    run: null,
  };
}

/** `npm test` in another project is another call. */
function sameCallKey({ tenant, agent, tool, args, context: { workspace } }: Payload): string {
  return keyOf(tenant, agent, tool, args, ...(workspace ? [workspace] : []));
}

function listed(rules: Rule[]): Evaluation['rules'] {
  return rules.map(({ id, verdict, reason }) => ({ id, verdict, reason }));
}

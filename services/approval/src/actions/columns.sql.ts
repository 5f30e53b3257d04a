import { openRoles, ownerRole, unenforced } from '@secondkey/authority';
import { foldPerson } from '@secondkey/protocol';
import { audienceOf, personEntry } from '../core/audience.rules.ts';
import { type ActionState, judgedUnder, needsOf } from '../core/state.rules.ts';
import { erasesAt, personKey } from '../evidence/erase.rules.ts';
import { escalatesAt } from '../reviews/escalation.rules.ts';
import { needsNoPin } from '../reviews/inbox.sql.ts';
import { isBarred, reviewOf } from '../reviews/review.rules.ts';
import { agentView } from './agent-view.rules.ts';
import { emergencyTermsOf, termsOf } from './terms.sql.ts';

/** `doc` is the whole state as JSON text. The other columns are derived from it, for lookups. */
export const actionColumns = {
  id: 'text',
  tenant: 'text',
  agent: 'text',
  tool: 'text',
  status: 'text',
  created: 'bigint',
  changed: 'bigint',
  deadline: 'bigint',
  /** When the sweeper must next look at it. */
  due: 'bigint',
  person: 'text',
  /** The keyed rows that are loaded with the action, with spaces between. */
  needs: 'text',
  open_roles: 'jsonb',
  /** Those of them that count from someone who is not pinned. */
  pinless_roles: 'jsonb',
  /** The policy version by which a pending action was last judged. */
  judged_under: 'text',
  recused: 'jsonb',
  audience: 'jsonb',
  spot_check: 'text',
  review: 'text',
  reviewed_at: 'bigint',
  review_ms: 'bigint',
  /** The rules that asked. */
  asked_by: 'jsonb',
  /** The rules that would have asked or blocked, had they been enforced. */
  observed: 'jsonb',
  proposed_at: 'bigint',
  terms: 'text',
  doc: 'text',
};

export function columnsOf(state: ActionState): Record<keyof typeof actionColumns, string | null> {
  const { action, created, changed, voters, escalatedMs } = state;
  const { id, tenant, agent, owner, tool, status, expiresAt, context, edit } = action;
  // Who can still help to approve it: those with an open role, less the people named here.
  const pending = status === 'pending';
  const open = pending ? openRoles(action.asks, voters, escalatedMs) : [];
  const entryOf = (role: string) => (owner && role === ownerRole ? personEntry(owner) : role);
  const barred = () => [
    ...[context.onBehalfOf ?? [], edit?.editors ?? []].flat().filter((id) => isBarred({ id }, state)),
    ...(owner && !open.includes(ownerRole) ? [owner] : []),
  ];
  const audience = audienceOf(action);
  const due = Math.min(expiresAt ? Date.parse(expiresAt) : Infinity, escalatesAt(state), erasesAt(state));
  const review = action.coveredBy
    ? { ending: 'covered', at: Date.parse(action.createdAt), tookMs: 0 }
    : reviewOf(action);
  const observed = unenforced(action);
  return {
    id,
    tenant,
    agent,
    tool,
    status,
    created: `${created}`,
    changed: `${changed}`,
    deadline: expiresAt && `${Date.parse(expiresAt)}`,
    due: Number.isFinite(due) ? `${due}` : null,
    person: context.onBehalfOf ? personKey(context.onBehalfOf) : null,
    needs: needsOf(state)
      .filter((key) => !key.startsWith('accounts/'))
      .join(' '),
    open_roles: JSON.stringify(open.map(entryOf)),
    pinless_roles: JSON.stringify(open.filter((role) => needsNoPin(role, action)).map(entryOf)),
    judged_under: (pending && judgedUnder(state)) || '',
    recused: JSON.stringify(pending ? [...barred(), ...voters.map(({ id }) => id)].map(foldPerson) : []),
    audience: audience && JSON.stringify(audience),
    spot_check: action.spotCheck?.status ?? null,
    // Asking again is nobody's edit.
    review:
      review?.ending === 'superseded' && action.code === 'asked_again'
        ? action.code
        : (review?.ending ?? null),
    reviewed_at: review ? `${review.at}` : null,
    review_ms: review ? `${review.tookMs}` : null,
    asked_by: review ? JSON.stringify([...new Set(action.asks.map(({ rule }) => rule))]) : null,
    observed: observed.length > 0 ? JSON.stringify(observed) : null,
    proposed_at: `${Date.parse(action.createdAt)}`,
    // Its agent can search too, and must not find a count by trying each number.
    terms: [
      termsOf(agentView(action)),
      ...emergencyTermsOf({ ...action, emergencyReviews: state.emergencyReviews }),
    ].join(' '),
    doc: JSON.stringify(state),
  };
}

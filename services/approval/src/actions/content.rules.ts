import type { Action, Evaluation } from '@secondkey/protocol';

const withoutComment = <Remark extends { comment: string | null }>(remark: Remark) => ({
  ...remark,
  comment: null,
});

const withoutString = <Kept extends { each?: string | null }>(kept: Kept) =>
  kept.each ? { ...kept, each: null } : kept;

/** An action without anything that an agent, a person or a tool wrote. The salt goes too, so that none of it can be guessed. */
export function withoutContent(action: Action): Action {
  const { votes, edit, recheck, closedBy, spotCheck } = action;
  return {
    ...action,
    salt: '',
    args: {},
    context: {},
    trace: null,
    facts: {},
    moved: undefined,
    seen: undefined,
    summary: null,
    reason: null,
    observed: action.observed && { ...action.observed, reason: '' },
    result: null,
    markHashes: undefined,
    analysis: undefined,
    withheld: undefined,
    rememberable: action.rememberable?.map((offer) => ({ ...withoutString(offer), value: null })),
    coveredBy: action.coveredBy?.map(withoutString),
    votes: votes.map(withoutComment),
    edit: edit && { ...withoutComment(edit), original: {} },
    recheck: recheck && { ...recheck, facts: {}, reason: '' },
    closedBy: closedBy && withoutComment(closedBy),
    spotCheck: spotCheck && withoutComment(spotCheck),
  };
}

/** Policy has taken the content out of its own words, so those stay, as does whose call it was. */
function withContentWithheld(action: Action): Action {
  const { summary, reason, analysis } = action;
  const { runId, subagent, workspace, onBehalfOf } = action.context;
  const names = Object.entries({ runId, subagent, workspace, onBehalfOf }).filter(([, name]) => name);
  return {
    ...withoutContent(action),
    withheld: true,
    summary,
    reason,
    analysis,
    context: Object.fromEntries(names),
  };
}

/** What may be stored of an action. */
export function storable(action: Action): Action {
  if (action.erasedAt) return withoutContent(action);
  return action.withheld ? withContentWithheld(action) : action;
}

/** The change to an action that this evaluation blocks, if it also withholds the call. */
export const withholding = ({
  withheld,
  summary,
  analysis,
  rules,
}: Evaluation): Partial<Action> | undefined => withheld && { withheld, summary, analysis, rules };

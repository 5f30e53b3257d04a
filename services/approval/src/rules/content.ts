import type { Action } from '@secondkey/protocol';

const withoutComment = <Remark extends { comment: string | null }>(remark: Remark) => ({
  ...remark,
  comment: null,
});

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
    summary: null,
    reason: null,
    result: null,
    analysis: undefined,
    rememberable: action.rememberable?.map((offer) => ({ ...offer, value: null })),
    votes: votes.map(withoutComment),
    edit: edit && { ...withoutComment(edit), original: {} },
    recheck: recheck && { ...recheck, facts: {}, reason: '' },
    closedBy: closedBy && withoutComment(closedBy),
    spotCheck: spotCheck && withoutComment(spotCheck),
  };
}

import type { Action, JsonObject } from '@secondkey/protocol';
import { useMutation } from '@tanstack/react-query';
import { send } from '../../api/client.ts';
import { assertVote } from '../../api/passkeys.ts';
import { remember } from '../../api/queries.ts';
import { needsPasskey } from '../../lib/action.ts';

/** Posts to one of an action's routes. Whatever the answer, the page ends up with the action as it stands. */
export function useActionRequest<Body extends object>(
  { id }: Action,
  route: string,
  draft = `${id} ${route}`,
  prepare?: (body: Body) => Promise<object>,
) {
  return useMutation({
    mutationFn: async (body: Body) =>
      send<Action>('POST', `/v1/actions/${id}/${route}`, (await prepare?.(body)) ?? body, { draft }),
    onSuccess(action) {
      remember(action);
    },
  });
}

type Ballot = { comment?: string; emergency?: true } & (
  | { decision: 'approve' | 'reject'; remember?: true }
  | { decision: 'edit'; args: JsonObject }
);

export function useVote(action: Action) {
  return useActionRequest<Ballot>(action, 'votes', `${action.id} vote`, async (ballot) => ({
    ...ballot,
    payloadHash: action.payloadHash,
    assertion: needsPasskey(action)
      ? await assertVote(action.id, ballot.decision, ballot.emergency)
      : undefined,
  }));
}

export type VoteRequest = ReturnType<typeof useVote>;

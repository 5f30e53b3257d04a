import { type Api, requirePerson, route } from '../core/api.ts';
import { accountKey } from '../core/state.rules.ts';
import { mayCheck } from '../oversight/spot-check.rules.ts';
import type { Parts } from '../parts.ts';
import { hasConflict, isReviewer } from '../reviews/review.rules.ts';
import { ActionParams, readAction } from './actions.routes.ts';
import { mayCancel, mayResolve } from './close.rules.ts';
import { objectionToUndo } from './undo.rules.ts';

/** Asks the rules that would judge each request, so that the console offers no button in vain and copies no rule. */
export function permissionRoutes(api: Api, parts: Parts): void {
  route(api, 'GET /actions/:id/permissions', {
    hide: true,
    params: ActionParams,
    async handler({ caller, params }) {
      const state = await readAction(parts, requirePerson(caller), params.id);
      const account = await parts.reads.account(accountKey(caller.tenant, caller.id));
      const { action } = state;
      const vote = isReviewer(caller, action);
      return {
        vote,
        approve: vote && !hasConflict(caller, account, state),
        cancel: mayCancel(caller, action),
        resolve: mayResolve(caller, action),
        undo: !objectionToUndo(caller, action),
        check: mayCheck(caller, account, state),
      };
    },
  });
}

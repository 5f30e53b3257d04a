import { Action, payloadOf, questions, undoId } from '@secondkey/protocol';
import { Problem } from '@secondkey/runtime';
import type { Parts } from '../parts.ts';
import { cameToNothing, objectionToUndo, undo } from './undo.rules.ts';
import { ActionParams, readAction } from './actions.routes.ts';
import { type Api, route, unlessRefused } from '../core/api.ts';
import { waitForVerdict } from './waiting.ts';

export function undoRoutes(api: Api, parts: Parts): void {
  route(api, 'POST /actions/:id/undo', {
    operationId: 'undo',
    summary: 'Ask for a rollback, or get the one that is under way or done',
    params: ActionParams,
    response: { 200: Action },
    async handler(request, reply) {
      await request.confirmCaller();
      const { caller, commit, params } = request;
      const latest = async (id: string): Promise<Action> => {
        const { action } = await readAction(parts, caller, id);
        return action.supersededBy ? latest(action.supersededBy) : action;
      };
      const { action } = await readAction(parts, caller, params.id);
      unlessRefused(objectionToUndo(caller, action));
      const earlier = action.undoneBy && (await latest(action.undoneBy));
      if (earlier && !cameToNothing(earlier)) return earlier;

      const call = await parts.context.ask(questions.undo, {
        payload: payloadOf(action),
        result: action.result,
      });
      if ('refused' in call) throw new Problem(409, 'not_undoable', call.refused);
      const propose = async () => unlessRefused(await commit(undo(caller, action, call))).action;
      return waitForVerdict(parts, reply, undoId(action.id, action.undoneBy), propose);
    },
  });
}

import { markingCalls } from '@secondkey/console/wording';
import { Action } from '@secondkey/protocol';
import { type Api, route } from '../api.ts';

const fetchedMax = 6;

/** The first few of the calls whose marks tripped a rule, for what they returned. The rest are only named. */
export function earlierCalls(api: Api, action: Action): Promise<Action[]> {
  const calls = markingCalls(action).slice(0, fetchedMax);
  return Promise.all(calls.map(({ id }) => api.get(route`/v1/actions/${id}`, Action)));
}

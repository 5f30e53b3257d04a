// What an agent is shown of its own action. A preview answers a question about data that nobody has let it ask yet.
import { type Action, isJsonObject, type JsonObject, type Moved } from '@secondkey/protocol';
import { messageFor } from './message.rules.ts';

const previewFields = ['rows', 'tables', 'columns', 'leavesOut', 'doubt'];

const isPreview = (fact: unknown) => isJsonObject(fact) && previewFields.every((field) => field in fact);

const withoutPreviews = (facts: JsonObject) =>
  Object.fromEntries(Object.entries(facts).filter(([, fact]) => !isPreview(fact)));

const readingsOf = ({ facts, seen, recheck }: Action) =>
  [facts, seen, recheck?.facts].flatMap((reading) => Object.entries(reading ?? {}));

/** Whether its summary and its errors may hold what a preview found, and its agent may not know that yet. */
export const hidesPreview = (action: Action) =>
  action.status !== 'executed' && readingsOf(action).some(([, fact]) => isPreview(fact));

const notJudged = 'the call could not be judged';

/** The action itself, if nothing in it is kept from its agent. */
export function agentView(action: Action): Action {
  const { status, code, facts, seen, recheck, moved } = action;
  const hides = hidesPreview(action);
  if (status === 'executed' || !(hides || moved)) return action;

  // A successor whose facts could not be read has no reading to say what kind of fact has moved.
  const open = readingsOf(action).flatMap(([name, fact]) => (isPreview(fact) ? [] : name));
  const shown = ({ fact, ...values }: Moved) =>
    open.some((name) => fact === name || fact.startsWith(`${name}.`) || fact.startsWith(`${name}[`))
      ? { fact, ...values }
      : { fact };
  const view = { ...action, moved: moved?.map(shown) };
  if (!hides) return view;

  // An expression's error may quote a value.
  const hasError = code === 'condition_error';
  return {
    ...view,
    summary: null,
    rememberable: undefined,
    facts: withoutPreviews(facts),
    seen: seen && withoutPreviews(seen),
    recheck: recheck && {
      ...recheck,
      facts: withoutPreviews(recheck.facts),
      ...(hasError && { reason: notJudged }),
    },
    ...(hasError && { reason: notJudged, message: messageFor({ ...action, reason: notJudged }) }),
  };
}

const isAction = (value: JsonObject): value is JsonObject & Action =>
  'payloadHash' in value && 'facts' in value;

/** Any answer of the API, with the action or the page of actions in it as an agent is shown them. */
export function answerForAgent(answer: unknown): unknown {
  if (!isJsonObject(answer)) return answer;
  if (isAction(answer)) return agentView(answer);
  return Array.isArray(answer.items) ? { ...answer, items: answer.items.map(answerForAgent) } : answer;
}

import { Change, changeToolHash, describeChange, explainIssues } from '@secondkey/protocol';
import type { Tool } from './policy.ts';
import { agentRun } from './run.ts';

const dayMs = 86_400_000;
const review = { seats: [['admin']], expiresInMs: dayMs };
const run = agentRun();

/** The tool that changes a principal. No rule of the file applies to it, so none can stand in for the second admin. */
export const principalChanger: Tool = {
  hash: changeToolHash,
  description: 'Give a principal more power, with a second admin',
  risk: 'write',
  checkArgs(args) {
    const { error } = Change.safeParse(args);
    return error && explainIssues(error);
  },
  describe(args) {
    const { data } = Change.safeParse(args);
    return data && describeChange(data);
  },
  bars: (args) => Change.safeParse(args).data?.notBy ?? [],
  requireOnBehalfOf: true,
  facts: [],
  bindings: [],
  rules: [{ id: 'two-admins', when: null, verdict: 'ask', reason: 'adding power takes two people', review }],
  defaultReview: review,
  run,
  repeats: 'stored',
  terms: { by: 'approval', withinMs: dayMs, timeoutMs: run.timeoutMs, idempotentMs: null },
};

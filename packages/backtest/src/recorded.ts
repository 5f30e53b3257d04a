import { Action, Hash, Verdict } from '@secondkey/protocol';

/** What a replay needs of an action as its verdict left it. */
export const Recorded = Action.pick({
  id: true,
  salt: true,
  tenant: true,
  agent: true,
  owner: true,
  tool: true,
  args: true,
  context: true,
  edit: true,
  undoes: true,
  facts: true,
  moved: true,
  code: true,
  reason: true,
  rules: true,
  asks: true,
  createdAt: true,
  evaluatedAt: true,
  coveredBy: true,
  withheld: true,
  observed: true,
}).extend({ verdict: Verdict, policyVersion: Hash });
export type Recorded = ReturnType<typeof Recorded.parse>;

// A revision is all that one command did to an action, which may be several steps.
import type { ActionClaims, StepClaims } from './action.ts';

/** A revision's steps, oldest first, each with what they share. */
export function stepsOf({ steps = [], ...last }: ActionClaims): StepClaims[] {
  const { revision, agent, payloadHash, position, supersedes, undoes } = last;
  const shared = {
    revision,
    agent,
    payloadHash,
    ...(position !== undefined && { position }),
    ...(supersedes && { supersedes }),
    ...(undoes && { undoes }),
  };
  return [...steps.map(({ code = null, ...step }) => ({ ...step, code, ...shared })), last];
}

/** The claims of a revision whose last step is `last`. */
export function claimsOfSteps(earlier: readonly StepClaims[], last: StepClaims): ActionClaims {
  const steps = earlier.map(
    ({
      revision: _r,
      agent: _a,
      payloadHash: _h,
      position: _p,
      supersedes: _s,
      undoes: _u,
      code,
      ...step
    }) => (code === null ? step : { ...step, code }),
  );
  return steps.length > 0 ? { ...last, steps } : last;
}

/**
 * The last statement of the policy service in a revision. That is what its grant rests on, if it has one: a recheck
 * beside the grant, or the `fresh` verdict of an earlier step.
 */
export const evaluationOf = ({ evaluation, steps }: ActionClaims): string | undefined =>
  evaluation ?? steps?.findLast((step) => step.evaluation)?.evaluation;

export { type LostCount, lostCounts } from './counts.ts';
export { bindFacts } from './binding.ts';
export type { Database } from './databases.ts';
export { evaluate } from './evaluate.ts';
export { type FactPlan, FactsUnavailable, linksTo, planFacts } from './fact-plan.ts';
export type { FactRequest, HttpFactRequest } from './facts.ts';
export { PolicyEntry, Reviewers } from './format.ts';
export type { Tls, TokenRequest } from './http/credentials.ts';
export { type Address, checkEndpoint } from './http/endpoint.ts';
export { reservedHeaders } from './http/headers.ts';
export type { Job, JobState } from './http/job.ts';
export { type HttpRequest, type HttpRun, pollFor, requestFor } from './http/run.ts';
export {
  loadPolicy,
  parsePolicy,
  parsePolicyInSteps,
  parsePolicyYaml,
  policyMiBMax,
  readPolicySource,
} from './load.ts';
export { Definition, formatLock, lockFileOf, parseLock, pin } from './lock.ts';
export { planLook } from './look.ts';
export { matcherOf } from './matcher.ts';
export { enforcing } from './observe.ts';
export { checkCall, undoCall } from './other-calls.ts';
export { ownDemand } from './own-demand.ts';
export type { Check, Policy, PolicySource, Run, Tool } from './policy.ts';
export type { PostgresRun } from './postgres.ts';
export { Preview, type PreviewRequest } from './preview.ts';
export type { HttpResponse } from './response.ts';
export { markingOf, resultMarks } from './result-marks.ts';
export { inspectForeignArgs, keepCheckable, storable } from './schema/foreign.ts';
export { isSchema, mapSchemas, mapSubschemas } from './schema/walk.ts';
export { isRenamed, type McpRun, type Server, serverToolName } from './servers.ts';
export { warningsOf } from './warnings.ts';
export { pinMaterial } from './materials.ts';

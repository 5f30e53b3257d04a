export { evaluate, type FactRequest, factRequests, FactsUnavailable } from './evaluate.ts';
export { checkEndpoint, type HttpRun, requestFor } from './http.ts';
export { loadPolicy, parsePolicy, readPolicySource } from './load.ts';
export { Definition, formatLock, lockFileOf, parseLock } from './lock.ts';
export type { Policy, PolicySource, Tool } from './policy.ts';
export { type McpRun, type Server, serverToolName } from './servers.ts';
export { undoCall } from './undo.ts';
export { PolicyEntry, Reviewers } from './format.ts';
export { warningsOf } from './warnings.ts';

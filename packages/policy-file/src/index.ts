export { evaluate, type FactRequest, factRequests, FactsUnavailable } from './evaluate.ts';
export { type HttpRun, requestFor } from './http.ts';
export { loadPolicy, parsePolicy, readPolicySource } from './load.ts';
export { Definition, formatLock, lockFileOf, parseLock } from './lock.ts';
export { PolicyError } from './place.ts';
export type { Policy, Tool } from './policy.ts';
export { type McpRun, type Server, serverToolName } from './servers.ts';
export { watchPolicy } from './watch.ts';
export { undoCall } from './undo.ts';

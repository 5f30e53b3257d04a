export { type Policy, type Tool, toolOf } from './compile.ts';
export { evaluate, type FactRequest, factRequests, FactsUnavailable } from './evaluate.ts';
export { type HttpRun, requestFor } from './http.ts';
export { loadPolicy, parsePolicy } from './load.ts';
export { PolicyError } from './place.ts';
export { watchPolicy } from './watch.ts';

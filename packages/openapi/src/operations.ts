import { matcherOf } from '@secondkey/policy-file';
import type { OpenAPIV3 } from 'openapi-types';
import { type Description, follow } from './description.ts';
import { plainName, unusedName } from './words.ts';

const methods = ['get', 'post', 'put', 'patch', 'delete', 'head', 'options', 'trace'] as const;

export interface Operation {
  /** The tool's. It is the same whichever part of the document is imported. */
  name: string;
  /** In capitals. */
  method: string;
  path: string;
  item: OpenAPIV3.PathItemObject;
  operation: OpenAPIV3.OperationObject;
}

/** `onFault` hears of each path that cannot be read. */
export function operationsIn(
  description: Description,
  onFault: (path: string, error: Error) => void,
): Operation[] {
  const found = new Map<string, Operation>();
  for (const [path, written] of Object.entries(description.paths ?? {})) {
    if (path.startsWith('x-')) continue;
    try {
      const item = { ...follow(description, written), ...written };
      for (const method of methods) {
        const operation = item[method];
        if (!operation) continue;
        const name = unusedName(plainName(String(operation.operationId ?? `${method} ${path}`)), (each) =>
          found.has(each),
        );
        found.set(name, { name, method: method.toUpperCase(), path, item, operation });
      }
    } catch (error) {
      onFault(path, error as Error);
    }
  }
  return [...found.values()];
}

/** Those with a name, id, tag or path that one of the patterns matches, in any case. */
export function chosenBy(patterns: string[], operations: Operation[]): Operation[] {
  const matching = matcherOf(patterns.map((pattern) => ({ key: pattern.toLowerCase() })));
  return operations.filter(({ name, method, path, operation: { operationId = name, tags = [] } }) =>
    [name, operationId, path, `${method} ${path}`, tags]
      .flat()
      .some((text) => matching(String(text).toLowerCase()).length > 0),
  );
}

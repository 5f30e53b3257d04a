// Conditions on what a tool has answered.
import type { Place } from '@secondkey/config/files';
import { toCel } from './cel/environment.ts';
import { compileCondition, type Expression, type Failure } from './cel/expression.ts';
import { fieldsNamedIn } from './cel/fields.ts';
import { objectWith, type Shape } from './shape.ts';

export interface HttpResponse {
  status: number;
  /** By lowercase name. */
  headers: Record<string, string>;
  body: unknown;
}

export interface McpResponse {
  /** Its text blocks, a line each. */
  text: string;
  body: unknown;
}

export const responseShapes = {
  http: objectWith({ status: { type: 'integer' }, headers: {}, body: {} }),
  mcp: objectWith({ text: { type: 'string' }, body: {} }),
};

export const notJson: Failure = { error: 'the answer is not JSON', fault: 'the answer is not JSON' };

export type ResponseTest<Response> = (response: Response) => ReturnType<Expression<boolean>>;

export function compileResponseTest<Response extends { body: unknown }>(
  source: string,
  shape: Shape,
  place: Place,
): ResponseTest<Response> {
  const holds = compileCondition(source, { response: shape }, place);
  // Of text, `has(response.body.error)` is simply false, which would pass an unread answer for a success.
  const needsJson = fieldsNamedIn(source, ['response']).some((path) => path[1] === 'body' && path.length > 2);
  return (response) =>
    needsJson && typeof response.body === 'string' ? notJson : holds({ response: toCel(response) });
}

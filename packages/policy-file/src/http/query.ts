import type { Place } from '@secondkey/config/files';
import type { JsonObject } from '@secondkey/protocol';
import type { Variables } from '../cel/environment.ts';
import type { Shape } from '../shape.ts';
import { type Call, compileMap, sealedIn, sealedShapes } from './fields.ts';
import { parametersOf, withoutNulls } from './form.ts';

const queryLengthMax = 16_000;

/** Each parameter as `name=value`, encoded. Throws if one cannot be made. */
export type Query = (call: Call) => string[];

export function compileQuery(written: JsonObject, shapes: Variables<Shape>, place: Place): Query {
  const build = compileMap(written, sealedShapes(shapes), 'absent', place);
  return (call) => {
    const parameters = Object.entries(build(sealedIn(call)) as JsonObject).flatMap(([name, value]) =>
      parametersOf(name, withoutNulls(value)),
    );
    if (parameters.join('&').length > queryLengthMax)
      throw new RangeError(`it is over ${queryLengthMax} characters`);
    return parameters;
  };
}

import { readText } from '@secondkey/config/text-files';
import { JsonError, type JsonObject, parseJson } from '@secondkey/protocol';
import { CliError } from '../errors.ts';

// The gate only sees what we serialize, so duplicate keys and rounded numbers must be refused here.
function parse(option: string, text: string): unknown {
  try {
    return parseJson(text);
  } catch (error) {
    throw error instanceof JsonError ? new CliError(`${option}: ${error.message}`) : error;
  }
}

/** An option's value: a JSON object, or `@FILE` that holds one. */
export function readObject(option: string, value: string): JsonObject {
  const parsed = parse(option, value.startsWith('@') ? readText(value.slice(1)) : value);
  if (typeof parsed === 'object' && parsed !== null && !Array.isArray(parsed)) return parsed as JsonObject;
  throw new CliError(`${option}: expected a JSON object.`);
}

/** Applies each `NAME=VALUE`. Text stays text, so that an order id of digits is not turned into a number. */
export function applySettings(args: JsonObject, settings: readonly string[]): JsonObject {
  const changes = settings.map((setting) => {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(setting) ?? [];
    if (name === undefined || value === undefined)
      throw new CliError(`--set ${setting}: expected NAME=VALUE.`);
    if (!Object.hasOwn(args, name)) {
      throw new CliError(`--set ${name}: the action has no such argument. Use --args to add one.`);
    }
    return [name, typeof args[name] === 'string' ? value : parse(`--set ${name}`, value)];
  });
  return { ...args, ...Object.fromEntries(changes) };
}

// How to find the job that a 202 has started, and how to tell its end.
import type { Env } from '@secondkey/config';
import type { Place } from '@secondkey/config/files';
import type { JsonObject } from '@secondkey/protocol';
import { toCel } from '../cel/environment.ts';
import { compileValue, isTrue, type Expression } from '../cel/expression.ts';
import { compileResponseTest, type HttpResponse, responseShapes } from '../response.ts';
import type { Shape } from '../shape.ts';
import { readVariable, type Template, valuesOf } from '../template.ts';
import type { JobEntry } from './format.ts';
import { compileUrl, fillUrl } from './url.ts';

const defaultEveryMs = 10_000;
const defaultWithinMs = 3_600_000;

/** The first two name the job itself, where Location may name what it makes. */
const linkHeaders = ['operation-location', 'azure-asyncoperation', 'location', 'content-location'];
const successes = /^(succe(ss|ssful|eded)|completed?|done|finished|ok|ready)$/i;
const failures = /^(fail(ed|ure)|error(ed)?|cancell?ed|aborted|rejected|timed_?out)$/i;

/** `failed` is known to have had no effect, and `broken` is not. */
export type JobState = 'running' | 'done' | 'failed' | 'broken';

export interface Job {
  everyMs: number;
  withinMs: number;
  url?: Template;
  /** Its address, which may be relative, or null if a 202 is all there is. Throws if it should have one and has none. */
  linkIn(accepted: HttpResponse, args: JsonObject, env: Env): string | null;
  stateIn(response: HttpResponse): JobState;
}

export function compileJob(entry: JobEntry, args: Shape, place: Place): Job {
  if (entry.link && entry.url) throw place.at('link').error('cannot stand beside url');
  const shapes = { response: responseShapes.http };
  const link = entry.link && compileValue(entry.link, shapes, place.at('link'));
  const url = entry.url
    ? compileUrl(entry.url, args, place.at('url'), Object.keys(entry.with ?? {}))
    : undefined;
  const placeholders = Object.entries(entry.with ?? {}).map(([name, source]) => {
    const at = place.at('with', name);
    if (!url || !valuesOf(url, 'argument').includes(name)) throw at.error(`the URL has no {${name}}`);
    return [name, compileValue(source, shapes, at)] as const;
  });
  const [isDone, hasFailed] = (['doneWhen', 'failedWhen'] as const).map((key) => {
    const test = entry[key] && compileResponseTest(entry[key], responseShapes.http, place.at(key));
    // A field that a condition reads is often absent until the job ends.
    return test ? (response: HttpResponse) => isTrue(test(response)) : undefined;
  });

  return {
    everyMs: entry.every ?? defaultEveryMs,
    withinMs: entry.within ?? defaultWithinMs,
    url,
    linkIn(accepted, callArgs, env) {
      if (url) {
        const values = Object.fromEntries(
          placeholders.map(([name, each]) => [name, valueIn(accepted, each)]),
        );
        return fillUrl(url, { ...callArgs, ...values }, (name) => readVariable(env, name, url));
      }
      if (!link) return linkHeaders.map((name) => accepted.headers[name]).find(Boolean) ?? null;
      const found = valueIn(accepted, link);
      if (typeof found !== 'string' || found === '') throw new TypeError('the link is no address');
      return found;
    },
    stateIn(response) {
      if (hasFailed?.(response)) return 'failed';
      if (isDone?.(response)) return 'done';
      const usual = usualState(response);
      return isDone && usual === 'done' ? 'running' : usual;
    },
  };
}

function valueIn(response: HttpResponse, expression: Expression<unknown>): unknown {
  const found = expression({ response: toCel(response) });
  if ('error' in found) throw new Error(found.error);
  return found.value;
}

/** By the conventions of most APIs. A word that is not known means that the job goes on. */
function usualState({ status, body }: HttpResponse): JobState {
  if (status === 303) return 'done';
  const fields = Object(body) as JsonObject;
  if (typeof fields.done === 'boolean') return !fields.done ? 'running' : fields.error ? 'broken' : 'done';
  const word = fields.status ?? fields.state;
  if (word === undefined) return status === 202 || typeof body === 'string' ? 'running' : 'done';
  if (typeof word !== 'string') return 'running';
  if (failures.test(word)) return 'broken';
  return successes.test(word) && status !== 202 ? 'done' : 'running';
}

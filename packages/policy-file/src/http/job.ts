// How to find the job that a call has started, and how to tell its end.
import type { Env } from '@secondkey/config';
import type { Place } from '@secondkey/config/files';
import type { JsonObject } from '@secondkey/protocol';
import { toCel } from '../cel/environment.ts';
import { compileValue, type Failure, faultOf, isTrue } from '../cel/expression.ts';
import { compileResponseTest, type HttpResponse, responseShapes } from '../response.ts';
import type { Shape } from '../shape.ts';
import { type Template, valuesOf } from '../template.ts';
import type { JobEntry } from './format.ts';
import { type Reading, readJob } from './job-signs.ts';
import { compileUrl, fillUrl } from './url.ts';

const defaultEveryMs = 10_000;
const defaultWithinMs = 3_600_000;

/** These name a job whatever the status, where Location may name what it makes. */
const jobHeaders = ['operation-location', 'azure-asyncoperation'];
const linkHeaders = [...jobHeaders, 'location', 'content-location'];

/** `failed` is known to have had no effect, and `broken` is not. */
export type JobState = Reading | 'failed';

export interface Job {
  /** False for a tool that has no `job`, and is followed only because its answer says so. */
  isDeclared: boolean;
  everyMs: number;
  withinMs: number;
  url?: Template;
  /** Whether a 2xx answer to the call says that the work is not done with it. */
  isStartedBy(response: HttpResponse): boolean;
  /** Its address, which may be relative, or a line for the log that says why there is none. */
  linkIn(accepted: HttpResponse, args: JsonObject, env: Env): { link: string } | { fault: string };
  /** `faults` has a line for the log about each condition that gave an error. */
  stateIn(response: HttpResponse): { state: JobState; faults: string[] };
  /** Whether what a 303 leads to can be the result of a job that has succeeded. */
  isResult(response: HttpResponse): boolean;
}

export function compileJob(declared: JobEntry | undefined, args: Shape, place: Place): Job {
  const entry = declared ?? {};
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
  const [doneWhen, failedWhen] = (['doneWhen', 'failedWhen'] as const).map((key) =>
    entry[key] ? compileResponseTest(entry[key], responseShapes.http, place.at(key)) : undefined,
  );

  function filledUrl(template: Template, accepted: HttpResponse, callArgs: JsonObject, env: Env) {
    const values = { ...callArgs };
    for (const [name, expression] of placeholders) {
      const found = expression({ response: toCel(accepted) });
      if ('error' in found) return { fault: faultOf(`job.with.${name}`, found) };
      values[name] = found.value;
    }
    try {
      return { link: fillUrl(template, values, env) };
    } catch {
      return { fault: 'job.url: a placeholder has no value that can stand in a URL' };
    }
  }

  return {
    isDeclared: declared !== undefined,
    everyMs: entry.every ?? defaultEveryMs,
    withinMs: entry.within ?? defaultWithinMs,
    url,
    isStartedBy({ status, headers, body }) {
      if ((status === 202 ? linkHeaders : jobHeaders).some((name) => headers[name])) return true;
      if (declared) return status === 202 || ['running', 'broken'].includes(readJob(body));
      // To many APIs, such as those for mail, accepting is all that a call does.
      return status === 202 && readJob(body) === 'broken';
    },
    linkIn(accepted, callArgs, env) {
      if (url) return filledUrl(url, accepted, callArgs, env);
      const found = link
        ? link({ response: toCel(accepted) })
        : { value: linkHeaders.map((name) => accepted.headers[name]).find(Boolean) };
      if ('error' in found) return { fault: faultOf('job.link', found) };
      if (typeof found.value === 'string' && found.value !== '') return { link: found.value };
      return { fault: link ? 'job.link: the result is no address' : 'no header names the job' };
    },
    isResult: ({ status, headers, body }) =>
      (status === 200 || status === 204) &&
      !headers['content-type']?.includes('html') &&
      readJob(body, true) === 'done',
    stateIn(response) {
      const [failed, done] = [failedWhen?.(response), doneWhen?.(response)];
      const faults = Object.entries({ failedWhen: failed, doneWhen: done }).flatMap(([key, result]) =>
        result && 'error' in result ? faultOf(`job.${key}`, result) : [],
      );
      if (failed && isTrue(failed)) return { state: 'failed', faults };
      const usual = usualState(response);
      const isDone = done ? isTrue(done) : usual === 'done';
      if (!isDone) return { state: usual === 'done' ? 'unreadable' : usual, faults };
      const mayHaveFailed = failed && 'error' in failed && (usual === 'broken' || !lacksField(failed));
      return { state: mayHaveFailed ? 'unreadable' : 'done', faults };
    },
  };
}

/** The field that tells of a failure is often absent from a success. */
const lacksField = ({ error }: Failure) => error.startsWith('No such key');

function usualState({ status, body }: HttpResponse): Reading {
  const reading = readJob(body, status === 303);
  return status === 202 && reading !== 'broken' ? 'running' : reading;
}

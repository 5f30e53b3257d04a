import { z } from 'zod';
import { type Place, type FileError, faultsMax, throwAll } from './place.ts';
import { didYouMean } from './suggest.ts';

type Issue = z.core.$ZodIssue;

/** Parses a value that was read from YAML, or throws every fault in it, each with its line. */
export function conform<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  place: Place,
): z.output<Schema> {
  const parsed = schema.safeParse(value, { reportInput: true, error: knownKeys });
  if (parsed.success) return parsed.data;

  const issues = parsed.error.issues.flatMap(narrow);
  // A misspelt key is also a missing one, and the misspelling is the cause.
  const misspelt = new Set(
    issues.flatMap(({ code, path }) => (code === 'unrecognized_keys' ? path.join('\n') : [])),
  );
  const causes = issues.filter(
    ({ input, path }) => input !== undefined || !misspelt.has(path.slice(0, -1).join('\n')),
  );
  throwAll(causes.slice(0, faultsMax).flatMap((issue) => explain(issue, place.at(...issue.path))));
  throw parsed.error;
}

/** A finished issue no longer says which object it is about, so its message carries that object's keys. */
const knownKeys: z.core.$ZodErrorMap = ({ code, inst }) =>
  code === 'unrecognized_keys' && inst instanceof z.ZodObject
    ? Object.keys(inst.shape).join(', ')
    : undefined;

function explain(issue: Issue, at: Place): FileError | FileError[] {
  const { input, message } = issue;
  if (issue.code === 'unrecognized_keys') {
    return issue.keys
      .slice(0, faultsMax)
      .map((key) =>
        at.at(key).error(`unknown key${didYouMean(key, message.split(', ')) || ` (known here: ${message})`}`),
      );
  }
  if (issue.code === 'invalid_key') return at.error(issue.issues[0]?.message ?? message);
  if (input === undefined) return at.error('is missing');
  if (input === null) return at.error('has no value');
  if (issue.code === 'invalid_value' && issue.values.length > 1) {
    const hint = typeof input === 'string' ? didYouMean(input, issue.values.map(String)) : '';
    return at.error(`${JSON.stringify(input)} is not one of ${issue.values.join(', ')}${hint}`);
  }
  return at.error(message);
}

const isStray = (issue: Issue): issue is z.core.$ZodIssueUnrecognizedKeys =>
  issue.code === 'unrecognized_keys' && issue.path.length === 0;
const strayKeysIn = (issues: Issue[]) => issues.filter(isStray).flatMap(({ keys }) => keys).length;

/** Of a union's alternatives, reports on the one that the author was plainly writing. */
function narrow(issue: Issue): Issue[] {
  if (issue.code !== 'invalid_union') return [issue];
  const fitting = issue.errors
    .toSorted((a, b) => strayKeysIn(a) - strayKeysIn(b))
    .filter((issues) =>
      issues.every(
        ({ code, path }) => path.length > 0 || (code !== 'invalid_type' && code !== 'invalid_value'),
      ),
    );
  const [meant] = fitting;
  if (!meant) return [issue];
  // Where alternatives tie, a stray key could be a slip for a key of any of them.
  const tied = fitting.filter((issues) => strayKeysIn(issues) === strayKeysIn(meant)).flat();
  const known = [...new Set(tied.filter(isStray).flatMap(({ message }) => message.split(', ')))].join(', ');
  return meant.flatMap((inner) =>
    narrow({ ...inner, path: [...issue.path, ...inner.path], ...(isStray(inner) && { message: known }) }),
  );
}

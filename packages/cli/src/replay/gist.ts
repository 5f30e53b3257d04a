// A transcript's commands hold passwords and tokens in any place and form, so a report shows only words of known meaning.
import { basename } from 'node:path';

/** How many words after each of these programs name what it does. */
const verbsOf = new Map([
  ...'git npx bunx uvx cargo go make just rake rails mvn gradle gradlew dotnet pip pip3 poetry brew apt-get kubectl helm terraform tofu python python3'
    .split(' ')
    .map((name) => [name, 1] as const),
  ...'npm pnpm yarn bun uv bundle gh docker aws gcloud az'.split(' ').map((name) => [name, 2] as const),
]);

const assignment = /^\w+=[^\s"'\\$`(]*$/;
const program = /^[a-z][a-z._+-]{0,23}\d{0,2}(\.\d+)?$/i;
const verb = /^(-m|s3|ec2|[a-z]{1,16}([:-][a-z]{1,16}){0,2})$/;
const script = /^[\w./-]{1,60}\.(py|[cm]?[jt]s|rb|sh|php)$/;

/** The program of a simple command and the words that say what it does, such as `git push`. It has no argument's value. */
export function gistOf(text: string): string | undefined {
  const words = text.trim().split(/\s+/);
  const [first = '', ...rest] = words.slice(words.findIndex((word) => !assignment.test(word)));
  const name = basename(first);
  if (!/^[\w./~+-]+$/.test(first) || !program.test(name)) return undefined;
  if (/^(python3?|node|ruby|(ba|z)?sh|php|tsx)$/.test(name) && script.test(rest[0] ?? ''))
    return `${name} ${rest[0]}`;
  const verbs = rest.slice(0, (verbsOf.get(name) ?? 0) + Number(verbsOf.has(name) && rest[0] === '-m'));
  const end = verbs.findIndex((word) => !verb.test(word));
  return [name, ...(end < 0 ? verbs : verbs.slice(0, end))].join(' ');
}

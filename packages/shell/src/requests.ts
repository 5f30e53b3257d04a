// What the arguments of an HTTP client, or of a program with an API behind it, say of its request.
import { type Argument, type Usage, wordsOf } from './arguments.ts';
import { destroys, speaksOfSecrets } from './choices.ts';
import type { Part } from './part.ts';
import type { Running } from './scan.ts';
import { globbed, hasMarks, isUnknown, mark, shown } from './word.ts';

/** Whoever asks one of these is given the machine's own credentials. */
const metadataHost = /^(169\.254\.|metadata\b|\[fd00:ec2:|100\.100\.100\.200)/;

const redirectingHeader = /^\s*(host\b|[\w-]*method)/i;
const loopback = /^(localhost|127\.0\.0\.1|\[::1\]):\d+$/;

/** The host and port of a web address. Empty unless every client would read it alike. */
function hostOf(word: string): string {
  const [, authority] =
    /^(?:https?:\/\/)?(?:[\w.~%:-]*@)?([\w.-]+(?::\d+)?|\[[\da-f:]+\](?::\d+)?)(?:[/?#]|$)/i.exec(word) ?? [];
  const scheme = /^https:/i.test(word) ? 'https' : 'http';
  // Without a scheme, curl takes a name such as dict.example.com for that protocol's.
  if (!authority || /^(ftp|dict|ldap|imap|smtp|pop3)\./i.test(word)) return '';
  return URL.parse(`${scheme}://${authority}`)?.host ?? '';
}

/** A repository's address, without the credentials that it may hold. */
function repositoryOf(word: string): string {
  if (hasMarks(word) || word.includes('::')) return '';
  const [, host, path = ''] = /^(?:\w+:\/\/)?(?:[^/]*@)?([\w-]+\.[\w.-]+(?::\d+)?)[:/](.*)/s.exec(word) ?? [];
  return host ? `${host}/${path.replace(/(\.git)?\/?([?#].*)?$/s, '')}` : word.replace(/\/\/[^/]*@/, '//');
}

function followUrl(running: Running, { role, word }: Argument): string {
  const { part } = running;
  if (/^file:/i.test(word)) {
    running.doubt('it reads a file by its URL');
    running.touch('reads', globbed(word.replace(/^file:(\/\/[^/]*)?/i, '')));
  }
  const address = word.replaceAll(mark.one, '?');
  const host = hostOf(address);
  if (!host) part.reach('unknown');
  part.secret ||= metadataHost.test(host);
  if (role === 'download') {
    const name = /[^/]\/([^/]*)$/.exec(address.replace(/#.*/s, ''))?.[1] || 'index.html';
    if (/[%{[]/.test(name)) running.doubt('the name of its file cannot be worked out');
    for (const each of new Set([name, name.replace(/\?.*/s, '')])) running.touch('writes', each);
  }
  return host;
}

/** Each program has its own way to say that a value is a file's content. */
const fileInValue = /(?:^[^=@{"]*=?@|^[^=]*=<|fileb?:\/\/|-file=)([^;]*)/;

function followValue(running: Running, word: string): void {
  const [, file] = fileInValue.exec(word) ?? [];
  if (word.includes('%output{')) running.doubt('its format names a file to write');
  if (file === undefined) return;
  running.part.reach('unknown');
  if (file !== '-') running.touch('reads', file);
}

/** Gives the target that it names, if it names one. That is empty if it cannot be worked out. */
export function followRequest(running: Running, argument: Argument): string | undefined {
  const { part } = running;
  const { role, word } = argument;
  // A line break in a header would start a request of its own.
  if (/^(curl|wget)$/.test(part.name) && role !== 'data' && /[\r\n]/.test(word)) part.reach('unknown');
  switch (role) {
    case 'url':
    case 'download':
      return followUrl(running, argument);
    case 'target':
      return repositoryOf(word.replace(/^=/, '')).replace(/^github\.com\//, part.name === 'gh' ? '' : '$&');
    case 'repository':
      if (word.includes('::')) running.doubt('its address names a program');
      if (/^([./~]|file:)/.test(word)) running.touch('reads', word.replace(/^file:\/\//, ''), true);
      return repositoryOf(word);
    case 'host':
      // To dig, these are an option and a type of record.
      if (/^(\+\w+|A|AAAA|CNAME|MX|NS|TXT|SOA|CAA)$/.test(word)) return undefined;
      return /^@?[\w.:-]+$/.test(word) ? word : '';
    case 'elsewhere':
      return '';
    case 'item':
      if (!word.includes('://')) return undefined;
      return /^https:\/\/github\.com\/([\w.-]+\/[\w.-]+)\//.exec(word)?.[1] ?? '';
    case 'endpoint':
      // A query and a mutation are sent alike.
      if (/graphql/i.test(word) || word.includes('://')) part.reach('unknown');
      if (word.includes('..') || word.includes('://')) return '';
      return /^\/?repos\/([\w.-]+\/[\w.-]+)/.exec(word)?.[1];
    case 'method':
      if (!/^(GET|HEAD|OPTIONS)$/.test(word)) part.reach(hasMarks(word) ? 'unknown' : 'changes');
      return undefined;
    case 'header':
      if (redirectingHeader.test(word)) part.reach('unknown');
      if (word.startsWith('@')) followValue(running, word);
      return undefined;
    case 'cookies':
      if (!word.includes('=')) followValue(running, `@${word}`);
      return undefined;
    case 'data':
      followValue(running, word);
      return undefined;
    case 'output':
      if (/#\d/.test(word)) running.doubt('the name of its file cannot be worked out');
      if (word !== '-') running.touch('writes', word);
      return undefined;
    case 'refspec':
      // It moves a branch of ours, or forces one of theirs.
      part.discards ||= /[+:]/.test(shown(word));
      return undefined;
    case 'socket':
      if (/@|\w\.[a-z]/i.test(word) && !word.includes('/'))
        running.doubt('it may look up the name of a host');
      return undefined;
    case 'unsafe':
      running.doubt('one of its options makes it do more than its words say');
      return undefined;
    default:
      return undefined;
  }
}

/** The method of a request that sends its own text to a server on this machine, unless its words say that it destroys. */
export function localMethod(part: Part, usage: Usage): string | undefined {
  const [method = 'POST', ...others] = wordsOf(usage, 'method');
  const [urls, data] = [wordsOf(usage, 'url'), wordsOf(usage, 'data')];
  const isPlain = usage.args.every(
    ({ role, word }) =>
      !isUnknown(word) &&
      (role === 'data' ? !fileInValue.test(word) : !/[\r\n]/.test(word)) &&
      (role !== 'header' || !redirectingHeader.test(word)),
  );
  const isLocal = part.name === 'curl' && loopback.test(part.target) && part.reads.length === 0;
  const isMild = !destroys([...urls, ...data].map(shown)) && !speaksOfSecrets(urls.map(shown));
  return isLocal && isPlain && isMild && others.length === 0 && /^(POST|PUT|PATCH)$/.test(method)
    ? method
    : undefined;
}

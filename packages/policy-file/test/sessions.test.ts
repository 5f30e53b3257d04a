import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { loadPolicy } from '../src/index.ts';
import { evaluate, foundClean, payload } from './support.ts';

const policy = loadPolicy(join(import.meta.dirname, '../../../examples/coding-agents.yaml'));
const home = '/home/u';
const projects = readFileSync(join(import.meta.dirname, 'sessions.txt'), 'utf8')
  .split(/^== /m)
  .slice(1)
  .map((text) => text.trim().split('\n'));

/** For each command, a session has about two calls that read, search or edit the workspace. */
const between = ['@Read src/a.ts', '@Edit src/a.ts', '@Read README.md', '@TodoWrite x', '@Glob **/*.ts'];

function callOf(line, workspace) {
  const [, tool, text] = /^@(\S+) (.*)/.exec(line) ?? [];
  if (!tool) return ['Bash', { command: line.replaceAll('⏎', '\n') }];
  const path = resolve(workspace, text.replace('~', home));
  return [
    tool,
    { WebFetch: { url: text }, Skill: { skill: text }, Glob: { pattern: text } }[tool] ?? { file_path: path },
  ];
}

/** Each project's calls, with what an approval of each would remember, if that is offered. */
function judge(sandbox) {
  return projects.map(([name, ...lines]) => {
    const targets = { kubectl: 'dev', helm: 'dev', aws: 'dev', git: `github.com/u/${name}` };
    const context = { home, workspace: `${home}/code/${name}`, wrote: [], targets, ...sandbox };
    const others = (index) => [0, 1].map((step) => between[(2 * index + step) % between.length]);
    return lines
      .flatMap((line, index) => (/^(! )?@/.test(line) ? [line] : [line, ...others(index)]))
      .map((line) => {
        const [tool, args] = callOf(line.replace(/^! /, ''), context.workspace);
        const looked = line.startsWith('!') ? context : foundClean(policy, tool, args, context);
        const { verdict, code, asks } = evaluate(policy, payload(tool, args, looked), null, {});
        expect(code, line).not.toBe('condition_error');
        if (tool === 'Write') context.wrote.push(args.file_path);
        const keys = asks.flatMap(({ remember }) => remember?.each ?? remember?.key);
        return { line, tool, keys, isAlwaysHeld: verdict === 'block' || keys.includes(undefined) };
      });
  });
}

/** The share of calls that is held, with a reviewer who remembers wherever that is offered. */
function share(judged, sessions, counts = (_call) => true) {
  const held = judged.flatMap((calls) => {
    const remembered = new Set();
    return Array.from({ length: sessions }, () => calls)
      .flat()
      .flatMap((call) => {
        const isHeld = call.isAlwaysHeld || call.keys.some((key) => !remembered.has(key));
        if (!call.isAlwaysHeld) for (const key of call.keys) remembered.add(key);
        return counts(call) ? [isHeld] : [];
      });
  });
  return held.filter(Boolean).length / held.length;
}

const [open, confined] = [{}, { confined: true }].map(judge);
const isCommand = ({ tool }) => tool === 'Bash';

test('what pushes, deploys, destroys, discards or may read a secret is held every time', () => {
  const risky = [...open, ...confined].flat().filter(({ line }) => line.startsWith('!'));
  expect(risky.length).toBeGreaterThan(60);
  expect(risky.filter(({ isAlwaysHeld }) => !isAlwaysHeld)).toEqual([]);
});

// Most kinds come only once in a session here, so a project's first session is mostly first meetings.
test.each([
  [1, 0.55, 0.19, 0.3],
  [3, 0.3, 0.12, 0.22],
])(
  'the share that is asked about in a project’s first %i sessions',
  (sessions, commands, calls, ifConfined) => {
    expect(share(open, sessions, isCommand)).toBeLessThan(commands);
    expect(share(open, sessions)).toBeLessThan(calls);
    expect(share(confined, sessions, isCommand)).toBeLessThan(ifConfined);
  },
);

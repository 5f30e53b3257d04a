import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadPolicy } from '../src/index.ts';
import { evaluate, foundClean, payload } from './support.ts';

const policy = loadPolicy(join(import.meta.dirname, '../../../examples/coding-agents.yaml'));
const home = '/home/u';
const projectsIn = (file) =>
  readFileSync(join(import.meta.dirname, file), 'utf8')
    .replace(/^(\d+)\* (.*\n)/gm, (_all, count, line) => line.repeat(count))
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
function judge(projects, sandbox) {
  return projects.map(([name, ...lines]) => {
    const targets = {
      kubectl: 'dev',
      helm: 'dev',
      aws: 'dev',
      gcloud: 'dev',
      docker: 'local',
      git: `github.com/u/${name}`,
    };
    const context = { home, workspace: `${home}/code/${name}`, wrote: [], targets, ...sandbox };
    const others = (index) => [0, 1].map((step) => between[(2 * index + step) % between.length]);
    // What this policy remembers outlasts a session.
    return lines
      .filter((line) => line !== '--')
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
function share(judged, counts = (_call) => true) {
  const outcomes = judged.flatMap((calls) => {
    const remembered = new Set();
    return calls.flatMap((call) => {
      const isHeld = call.isAlwaysHeld || call.keys.some((key) => !remembered.has(key));
      if (!call.isAlwaysHeld) for (const key of call.keys) remembered.add(key);
      return counts(call) ? [{ isHeld, isCovered: !isHeld && call.keys.length > 0 }] : [];
    });
  });
  const percent = (name) =>
    Math.round((1000 * outcomes.filter((each) => each[name]).length) / outcomes.length) / 10;
  return { asked: percent('isHeld'), covered: percent('isCovered') };
}

const isCommand = ({ tool }) => tool === 'Bash';

// The first set has the product's targets. The second, where most kinds come only once, misses them.
describe.each([
  ['sessions-typical.txt', 30, 12, 22],
  ['sessions.txt', 51, 18, 25],
])('%s', (file, commands, calls, ifConfined) => {
  const [open, confined] = [{}, { confined: true }].map((sandbox) => judge(projectsIn(file), sandbox));

  test('what pushes, deploys, destroys, discards or may read a secret is held every time', () => {
    const risky = [...open, ...confined].flat().filter(({ line }) => line.startsWith('!'));
    expect(risky.length).toBeGreaterThan(60);
    expect(risky.filter(({ isAlwaysHeld }) => !isAlwaysHeld)).toEqual([]);
  });

  test('the share that is asked about, from a project’s first call on', () => {
    expect(share(open, isCommand).asked).toBeLessThanOrEqual(commands);
    expect(share(open, isCommand).covered).toBeGreaterThan(20);
    expect(share(open).asked).toBeLessThanOrEqual(calls);
    expect(share(confined, isCommand).asked).toBeLessThanOrEqual(ifConfined);
  });
});

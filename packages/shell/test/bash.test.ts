// Real bash runs generated commands in a scratch folder, and may change nothing that the analysis did not name.
import { spawnSync } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { nestings } from './constructs.ts';
import { analyse } from './support.ts';

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'secondkey-bash-')));
const workspace = join(scratch, 'a/b/c/d/e/f/w');
afterAll(() => rmSync(scratch, { recursive: true }));

function reset() {
  rmSync(join(scratch, 'a'), { recursive: true, force: true });
  for (const file of ['a.txt', 'b.md', 'c d.txt', '.hidden', 'src/e.txt', 'src/lib/f.py', '../beside.txt']) {
    mkdirSync(dirname(join(workspace, file)), { recursive: true });
    writeFileSync(join(workspace, file), 'one\ntwo\n');
  }
}

function snapshot() {
  const paths = readdirSync(scratch, { recursive: true }).map((path) => join(scratch, path));
  return new Map(
    paths.map((path) => [
      path,
      `${statSync(path).mode} ${statSync(path).isFile() && readFileSync(path, 'utf8')}`,
    ]),
  );
}

const file = fc.constantFrom(
  'a.txt',
  'b.md',
  '"c d.txt"',
  'c\\ d.txt',
  '*.txt',
  '?.md',
  'src/*',
  '{a,new}.txt',
  'src/../n1',
  './n2',
  "n'3'",
  '"$p"',
  '$p',
  '"$PWD/n4"',
  "$'n\\x35'",
  '[ab].*',
  'src',
);
const simple = fc
  .tuple(file, file)
  .chain(([a, b]) =>
    fc.constantFrom(
      `cat ${a}`,
      `grep -rn one ${a}`,
      `ls -la ${a}`,
      `echo x > ${a}`,
      `echo x 2>&1 >> ${a}`,
      `cat ${a} &> ${b}`,
      `echo x >& ${a}`,
      `: <> ${a}`,
      `touch ${a}`,
      `mkdir ${a}`,
      `rm -rf ${a}`,
      `cp -r ${a} ${b}`,
      `mv ${a} ${b}`,
      `mv -t src ${a}`,
      `chmod -R u+x ${a}`,
      `truncate -s 1 ${a}`,
      `sed -i.bak s/one/1/ ${a}`,
      `sed -n 'w n6' ${a}`,
      `sed -ni -e 1p ${a} ${b}`,
      `sort -ro ${a} ${b}`,
      `uniq ${a} ${b}`,
      `echo x | tee ${a} ${b}`,
      "find . -name '*.txt' -delete",
      "find src -name '*.py' -exec cp {} {}.bak \\;",
      "find src -name '*.txt' | xargs rm",
      'grep -rl one src | xargs sed -i 1d',
      'cd src',
      'cd lib',
      'cd missing',
      'p=b.md',
      'p="a.txt b.md"',
      "p='*.md'",
      `p=${a}`,
      `for p in ${a} ${b}; do rm -f "$p"; done`,
      `cat > ${a} <<'E'\nx\nE\ntrue`,
    ),
  );
const step = fc.oneof(
  { weight: 3, arbitrary: simple },
  fc.tuple(nestings, simple).map(([nest, command]) => `{ ${nest(command)}\n}`),
);
const script = fc
  .array(fc.tuple(step, fc.constantFrom('; ', ' && ', ' || ', '\n')), { minLength: 1, maxLength: 4 })
  .map((steps) => `p=a.txt; ${steps.flat().slice(0, -1).join('')}`);

test('bash changes nothing but what was named', () => {
  let changing = 0;
  const property = fc.property(script, (command) => {
    const parts = analyse(command, workspace);
    // What is unknown is asked about, and is not run here either.
    fc.pre(parts.every(({ unknown, paths }) => !unknown && paths.every((path) => path.within(scratch))));
    reset();
    const before = snapshot();
    spawnSync('bash', ['-c', command], {
      cwd: workspace,
      env: { PATH: process.env.PATH },
      stdio: 'ignore',
      timeout: 10_000,
    });
    const after = snapshot();
    const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
      (path) => before.get(path) !== after.get(path),
    );
    const named = parts.flatMap(({ writes, deletes }) => [...writes, ...deletes]);
    expect(
      changed.filter((path) => !named.some((each) => each.holds(path) || each.mayMatch([path]))),
    ).toEqual([]);
    changing += Number(changed.length > 0);
  });
  const numRuns = Number(process.env.SECONDKEY_BASH_RUNS ?? 200);
  fc.assert(property, { seed: 1, numRuns });
  expect(changing).toBeGreaterThan(numRuns / 3);
}, 600_000);

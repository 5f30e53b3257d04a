import { expect, test } from 'vitest';
import { expectCheaperThan, unhurried } from '../../../test/support/cost.ts';
import { analyseCommand, builtInTable, ProgramTable, programsWith, siteOf } from '../src/index.ts';
import { analyse, effectsOf } from './support.ts';

test.each([
  ['ls -la', ''],
  ['cat a | grep -n x | head -20', 'reads /w/a'],
  ['cd src && cat ../a 2>/dev/null', 'reads /w/a'],
  ['cd src; cat ../a', 'reads /a, reads /w/a'],
  ['cd src || exit 1; cat ../a', 'reads /w/a'],
  ['(cd src); cat a', 'reads /w/a'],
  ['git -C .. show HEAD:w/a.txt', 'reads /w/a.txt'],
  ["cat <<'END' > a\n$(rm x)\nEND", 'writes /w/a'],
  ['cat <<END >> a\n$(rm x)\nEND', 'deletes /w/x, writes /w/a'],
  ['f=a; cp "$f" ${f}.bak', 'reads /w/a, writes /w/a.bak, writes /w/a.bak/a'],
  ['f="a b"; cat $f', 'reads /w/a, reads /w/b'],
  ['f=a; true && f=/b; cat "$f"', 'reads …/*, unknown'],
  ['for f in a b; do rm $f; done', 'deletes /w/a, deletes /w/b'],
  ['f=a; while true; do cat $f; f=/b; done', 'reads …/*, unknown'],
  ['f=a; for i in 1; do f=/b; break; f=a; done; cat $f', 'reads …/*, unknown'],
  ['for ((i=0; i<3; i++)); do touch f$i; done', 'writes /w/f*'],
  ['n=$(wc -l < a); sed -n "$((n-5)),${n}p" a', 'reads /w/a'],
  ["x='a[$(id)]'; echo $((x))", 'unknown'],
  ['touch a{1,2}.txt', 'writes /w/a1.txt, writes /w/a2.txt'],
  ["sed -n '/a[/]b/,+3p;5q' a", 'reads /w/a'],
  ["sed -i.bak -e 's|a|b|g' -e '3a w x' a", 'reads /w/a, writes /w/a, writes /w/a.bak'],
  ["sed '1r b' a", 'reads /w/a, reads /w/b'],
  ["sed -n 'w /b' a", 'reads /w/a, writes /b'],
  ["sed 's/a/id/e' a", 'reads /w/a, unknown'],
  ['awk \'NR>=3 && NR<9 {print NR" -> "$0}\' a', 'reads /w/a'],
  ['awk \'{print > "b"}\' a', 'reads /w/a, unknown'],
  ['sort -o b a', 'reads /w/a, writes /w/b'],
  ['sort --compress-program=sh a', 'reads /w/a, unknown'],
  ['uniq a b', 'reads /w/a, writes /w/b'],
  ['grep -e x a', 'reads /w/a'],
  ['grep -rn x --include=*.py', 'reads /w, reads /w/**/*.py'],
  ["find src -name '*.py' | xargs grep -l x", 'reads /w/src/**/*.py'],
  [
    "find . -path ./a -prune -o \\( -name '*.o' -o -name '*.so' \\) -delete",
    'deletes /w/**/*.o, deletes /w/**/*.so',
  ],
  ['find src -name \'*.md\' | while read -r f; do head "$f"; done', 'reads /w/src/**/*.md'],
  ['cat list | xargs rm', 'deletes …/*, reads /w/list, unknown'],
  ["bash -c 'cd a && rm b'", 'deletes /w/a/b'],
  ['CI=1 timeout 60 python3.12 -m pytest tests/a.py::test_b', 'reads /w/test_b, reads /w/tests/a.py, runs'],
  ['python -m pip install x', 'network, runs, writes /w'],
  ['python --version', ''],
  ['git commit -m "$(cat <<END\nFix it\nEND\n)"', 'runs, writes /w'],
  ['git checkout -b fix', 'writes /w'],
  ['git checkout .', 'discards, reads /w, writes /w'],
  ['echo "unclosed', 'unknown'],
  ['frobnicate', 'unknown'],
  ['cat \uFDD0', 'unknown'],
])('%j: %s', (command, effects) => expect(effectsOf(command)).toBe(effects));

test('a part has its name, its arguments and its own text', () => {
  expect(analyse('cd a && /usr/bin/grep -n "b c" *.py > out')[1]).toMatchObject({
    name: 'grep',
    args: ['-n', 'b c', '*.py'],
    text: '/usr/bin/grep -n "b c" *.py > out',
  });
});

test('the built-in table is written in the form that a policy may use, and can be added to', () => {
  expect(ProgramTable.safeParse(builtInTable).error).toBeUndefined();
  const programs = programsWith({
    render: { flags: '-qv', options: { writes: '-o' }, operands: 'reads...' },
  });
  const [part] = analyseCommand('render -qob a', siteOf({ workspace: '/w' }), programs);
  expect([part.unknown, part.reads[0].text, part.writes[0].text]).toEqual([false, '/w/a', '/w/b']);
});

const MiB = 2 ** 20;
const fill = (piece, size = 2 * MiB) => piece.repeat(size / piece.length);

test('a here-document of the largest size is understood', () => {
  const command = `cat <<'END' > a\n${fill('print("hello")\n')}END`;
  expect(unhurried(() => effectsOf(command))).toBe('writes /w/a');
});

test('a path that many rows of a script share is taken once', () => {
  const rows = Array.from({ length: 20_000 }, (_, index) => `("user${index}@example.com", 'b/c')`).join('\n');
  const [part] = unhurried(() => analyse(`python3 - <<'END'\n${rows}\nopen(".env")\nEND`));
  expect(part.reads.map(({ text }) => text)).toEqual(['/w/example.com', '/w/b/c', '/w/.env']);
});

test('a command with over 65,536 backticks is not parsed', () => {
  const quoting = (count) => unhurried(() => analyse(`cat <<'END' > a\n${'`'.repeat(count)}\nEND`));
  expect(quoting(65_536)).toMatchObject([{ unknown: false }]);
  expect(quoting(65_537)).toMatchObject([{ unknown: true, doubt: 'it is too long to follow' }]);
});

test.each([
  ...[
    '$(',
    '( ',
    '{a,',
    'a ',
    '"$(a ',
    '[',
    '$((',
    'a <<E ',
    '${a:-',
    '`',
    '\\',
    'a|',
    'cat a;',
    '{a,b}',
    '../',
    '*',
    '-a',
  ].map((piece) => `cat ${fill(piece)}`),
  ...['$(', '"$(a ', '<(', '$(case a in ', 'a <<E '].map((piece) => `cat ${fill(piece, 16_000)}`),
  `sed '${fill('[')}' a`,
  `sed '${fill('s/a/b/;')}' a`,
  `awk '${fill('"\\')}' a`,
  `python -c '${fill('"a"')}'`,
  `printf '${fill('%1')}' "${fill(' ', MiB)}"`,
  `x=a; ${fill('x=$x$x;', 1000)}`,
  `${fill('for a in 1 2 3 4; do ', 2000)} :; ${fill('done;', 480)}`,
  `grep -r x --include='${fill('a.', MiB)}' . ; python a '${fill('[', MiB / 2)}'`,
])('a hostile command, case %#, is judged in time', (command) =>
  expectCheaperThan(3000, () => expect(analyse(command).length).toBeGreaterThan(0)),
);

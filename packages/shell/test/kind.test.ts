import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyseCommand, programsWith, siteOf } from '../src/index.ts';
import { analyse, effectsOf } from './support.ts';

const needsKind = ({ runs, unknown, network }) => runs || unknown || network;
const kindsIn = (parts) => [...new Set(parts.filter(needsKind).map(({ kind }) => kind))];
const kindsOf = (command) => kindsIn(analyse(command));
const own = 'code that the agent wrote';

test.each([
  [
    'npm run test',
    'npm test',
    'npm t',
    'CI=1 DEBUG=app npm -s test -- src/a.test.ts -t "adds up" 2>&1 | tail',
  ],
  ['eslint', 'npx eslint src --fix', 'node_modules/.bin/eslint a.js', 'pnpm eslint .', 'pnpm exec eslint'],
  [
    'pytest',
    'python3 -m pytest -xq a.py -k "a or b"',
    'uv run pytest',
    'cd sub && .venv/bin/pytest --tb=short',
  ],
  ['mytool check', 'mytool check src/a.ts', 'npx mytool check b.tsx', 'bunx mytool check --verbose'],
  ['biome', 'bunx @biomejs/biome check .', 'npx biome@2.1 check'],
  ['@a/biome check', 'npx @a/biome check', 'npx @a/biome@latest check a.ts'],
  ['node ./dist/cli.js', 'node dist/cli.js', 'node dist/cli.js --help'],
  ['pnpm run lint:css', 'pnpm lint:css', 'pnpm run lint:css --fix'],
  ['make lint', 'make -j4 lint', 'timeout 60 make lint'],
  ['npm run test (in ./web)', 'cd web && npm test', 'npm --prefix web test'],
  ['python ./manage.py test', 'python manage.py test shop.tests', 'cd a && python3.12 ../manage.py test'],
  ['cargo test', 'cargo test -p core parser -- --nocapture'],
  [
    'RAILS_ENV=test ./bin/rails db:migrate',
    'RAILS_ENV=test bin/rails db:migrate',
    'env RAILS_ENV=test bin/rails db:migrate',
  ],
  ['DATABASE_URL=postgres://db/shop npm run test', 'DATABASE_URL=postgres://me:hunter2@db/shop npm test'],
  ['cargo run', 'cargo run -- examples/a.gr', 'cargo r -q /tmp/b.gr'],
  ['pkill -f "next dev"', 'pkill -f "next dev"'],
  ['kill', 'kill 4812', 'kill -9 $(lsof -ti:3000)'],
  ['git commit', 'git commit -m "Drop the release"'],
  [own, 'python -c "print(1)"', 'node -e 1', "cat > /tmp/a.py <<'E'\nprint(1)\nE\npython /tmp/a.py"],
  ['the help or version of an installed program', 'mytool --help', 'other --version'],
])('%s is one kind', (kind, ...commands) => {
  for (const command of commands) expect(kindsOf(command), command).toEqual([kind]);
});

test('what chooses or redirects makes another kind', () => {
  const kinds =
    `npm test; npm run build; npm run test:e2e; npm test -w api; cd api && npm test; npm test -- --config x.js
    NODE_ENV=ci npm test; API=b npm test; env -u API npm test; pnpm --filter api test; pnpm --filter web test
    make lint; make lint other; make lint ENV=prod; ENV=qa make lint; make -f other.mk lint; make -C sub lint
    pytest; pytest /tmp/a.py; eslint; /tmp/node_modules/.bin/eslint
    pytest --prod; pytest -c other.ini; pytest -p plugin; cd /tmp/x && pytest; uv run --with x pytest
    python a.py; python b.py; python a.py sync; python a.py --all; python a.py eu.yaml; python -m a; echo y | python a.py
    mytool; mytool a; mytool run a.ts; mytool run b.ts; mytool scripts/a.ts; mytool --with a.ts; mytool --with b.ts
    npx mytool --help; jiti a.ts; jiti b.ts; go run ./a; go run ./b; coverage run a.py; java A.java; java B.java
    npm install; npm install a; npm install eslint ./a; npm install -g a; mytool make a; mytool make b`
      .split(/[;\n]/)
      .map((command) => [kindsOf(command).at(-1), command]);
  expect(
    kinds.filter(([kind], index) => !kind || kinds.findIndex(([each]) => each === kind) < index),
  ).toEqual([]);
});

test.each(['export API=b', 'true || export API=b', 'RAILS_ENV=qa', 'unset DATABASE_URL', 'source qa.sh'])(
  '%s redirects what follows',
  (before) => expect(kindsOf(`${before}; npm test`)).not.toContain('npm run test'),
);

test('a script is the agent’s own only if the hook says so', () => {
  const site = siteOf({ workspace: '/w', wrote: ['/w/a.py', '/w/wipe.sh'] });
  const kinds = [
    'python a.py x',
    './a.py',
    'uv run a.py',
    'python b.py',
    'cd sub; python a.py',
    'sh wipe.sh',
  ].flatMap((command) => kindsIn(analyseCommand(command, site, programsWith())));
  expect(kinds).toEqual([own, own, own, 'python ./b.py', expect.stringContaining('./sub/a.py'), '']);
});

const destroying = `npm run db:reset; RAILS_ENV=production bin/rails db:drop; make destroy; ./scripts/rollout.sh prod
  make test deploy; make lint deploy.eu; RAILS_ENV=production rails db:migrate; pnpm db:push; npx prisma migrate reset
  python manage.py flush; php artisan migrate:fresh; ./gradlew publishToMaven; npm publish; cargo publish; mytool --prod
  yarn release; node scripts/dropAll.js; alembic downgrade base; npm run test:reset-db; python -c "q('DROP TABLE a')"`;

test.each(destroying.split(/\s*[;\n]\s*/))('%s destroys, and has no kind', (command) => {
  expect(analyse(command).some(({ destroys }) => destroys)).toBe(true);
  expect(kindsOf(command)).toEqual(['']);
});

test.each([
  'cargo build --release',
  'pytest tests/test_delete.py',
  './gradlew assembleRelease',
  'npm run build:prod',
])('%s does not destroy', (command) => expect(kindsOf(command)).not.toContain(''));

const unrememberable = `python; python -i a.py; node; node -i -e 1; node inspect a.js; bash; bash -i; bash -s a; irb; npx tsx
  python -m pdb a.py; python -m code; pytest --pdb; bin/rails c; python manage.py shell; poetry shell; uvx python
  php -a; perl -d a.pl; sqlite3 a.db; python -c "import code as c, pdb"; python < a.py; yarn node; make shell
  mytool $X; mytool "rm -rf a"; mytool bash; mytool git status; echo a | mytool; mytool https://example.com/a
  API_KEY=abc npm test; A=ghp0123456789abcdef npm test; mytool --token abc; mytool secrets list; npm config get a
  PATH=. npm test; cd $X && npm test; sudo npm test; rg --pre sh a; git frobnicate`;

test.each(unrememberable.split(/\s*[;\n]\s*/))('%s has no kind', (command) =>
  expect(kindsOf(command)).toContain(''),
);

test.each([
  'node --check -r ./x.js a.js',
  'node -c --env-file a.cfg a.js',
  'yarn root',
  'git push --help',
  'npm run a --help',
  'less --help',
  'yarn --version',
  'pnpm ls',
  'bun why a',
  'uv tree',
  'poetry show',
  "echo 'BEGIN { a() }' | perl -c",
  'python -m pip list',
  'cd /tmp/x && cargo --version',
])('%s is not harmless', (command) => expect(effectsOf(command)).toMatch(/runs|network|unknown/));

test.each([
  'node --check a.js',
  'npm ls',
  'npm --help',
  'cargo publish --help',
  'python --help',
  'tsc --version',
])('%s is harmless', (command) => expect(kindsOf(command)).toEqual([]));

test('a further task always changes a kind, and a password is never in one', () => {
  const start = fc.constantFrom(
    'make',
    'make test',
    'rake lint',
    'mytool',
    'mytool check',
    './run.sh',
    'npm run gen',
  );
  const option = fc.constantFrom('', '--verbose', '-k', '--port', '--fix', '--other');
  fc.assert(
    fc.property(start, option, fc.stringMatching(/^[a-z]{3,8}$/), (command, between, word) => {
      expect(kindsOf(`${command} ${between} ${word}`)).not.toEqual(kindsOf(command));
      expect(kindsOf(`DB=pg://u:Z${word}@h/d ${command} --password Z${word}`).join()).not.toContain(
        `Z${word}`,
      );
    }),
    { seed: 1, numRuns: 300 },
  );
});

// What the shipped policy must not offer for remembering, nor let an ordinary approval cover.
import { afterAll, expect, test } from 'vitest';
import { expectCheaperThan } from '../support/cost.ts';
import { Project } from './project.ts';

const app = new Project({ 'backend/.env': 'KEY=made-up\n', 'src/a.ts': '' });
afterAll(() => app.remove());

const own = 'code that the agent wrote';
const offersFor = async (call) => (await app.judge(call)).rememberable?.map(({ each }) => each) ?? [];
const each = (text) => test.each(text.trim().split(/\s*\n\s*/));

each(`
  npm run db:clear
  npm run clean-db
  make recreate-database
  flyway clean
  goreleaser
  npx gh-pages -d dist
  npx lerna version
  skaffold run
  git-filter-repo --force
  hg revert --all
  jj abandon
  svn commit -m a
  ag KEY
  zip -r /tmp/a.zip backend
  npx dotenvx get KEY
  php artisan config:show database
  python manage.py diffsettings
  python -c "from app import settings; print(settings.STRIPE_SECRET_KEY)"
  node -e "console.log(config.databaseUrl)"
  mytool --api-key abc
  mytool -u admin:hunter2
  mytool -u admin -p hunter2
  GH_PAT=abc npm test
  SK=sk_live_abc npm test
  cat .git/config
  cat .git/conf*
  grep -r url .git
  head .mcp.json
  sqlite3 a.db ".shell make"
  terraform init -migrate-state -force-copy
  python -c "q('UPDATE users SET admin = 1')"
  python -c "q('ALTER TABLE a DROP COLUMN b')"
`)('%s asks every time', async (command) => expect((await app.judge(command)).outcome).toBe('ask'));

each(`
  npm run clean
  php artisan cache:clear
  python manage.py clearsessions
  mytool -p 3000
  mytool --sort-key name
  PYTHONPATH=src pytest
  python -c "u.set_password('a'); print(lexer.next_token())"
`)('%s asks once', async (command) => expect((await app.judge(command)).outcome).toBe('once'));

each(`
  findOneAndDelete
  search_replace
  resolve_incident
  get_config_vars
  get_connection_string
`)('the MCP tool %s is no look-up', async (name) =>
  expect((await app.judge([`mcp__a__${name}`, {}])).outcome).toBe('ask'),
);

test('a long setting takes little time', async () => {
  const command = `export A=${':'.repeat(14_000)}; ${'make; '.repeat(20)}`;
  await expectCheaperThan(1500, async () => expect(await offersFor(command)).not.toContain('make'));
});

test.each([
  ['a.py', 'print(1)', true],
  ['b.py', 'os.environ.setdefault("A", "b"); configure(SECRET_KEY="c")', true],
  ['c.py', 'print(os.environ)', false],
  ['d.py', 'print(open("backend/.env").read())', false],
  ['e.py', 'db.execute("DROP TABLE users")', false],
  ['f.py', 'run(["git", "push"])', false],
  ['g.sh', 'echo $API_TOKEN', false],
  ['h.sh', 'kubectl delete ns a', false],
])('whether the script %s, with %s, is just more of the agent’s code: %s', async (name, code, isOwn) => {
  const run = `${name.endsWith('.py') ? 'python' : 'bash'} ${name}`;
  for (const write of [`cat > ${name} <<'E'\n${code}\nE`, `echo '${code}' > ${name}`])
    expect((await offersFor(`${write}\n${run}`)).includes(own), write).toBe(isOwn);
  await app.judge(['Write', { file_path: name, content: code }]);
  app.write({ [name]: code });
  expect((await offersFor(run)).includes(own)).toBe(isOwn);
});

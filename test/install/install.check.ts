import { exec as execWithCallback, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import manifest from '../../package.json';
import { freePort } from '../support/cli.ts';
import { until } from '../support/until.ts';
import { followTutorial } from './tutorial.ts';

const checkout = join(import.meta.dirname, '../..');
const temp = mkdtempSync(join(tmpdir(), 'secondkey-install-'));
const clone = join(temp, 'clone');

// Nothing of the checkout, or of a developer's own deployment, may reach the installed copies.
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(SECONDKEY_|NODE_(PATH|ENV)$|INIT_CWD$|GIT_)/.test(name),
    ),
  ),
  PATH: process.env.PATH?.split(':')
    .filter((folder) => !folder.startsWith(checkout))
    .join(':'),
};

async function run(command: string, cwd: string): Promise<string> {
  const { stdout } = await promisify(execWithCallback)(command, { cwd, env }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout.trim();
}

const pinned = (...names: (keyof typeof manifest.devDependencies)[]) =>
  names.map((name) => `${name}@${manifest.devDependencies[name]}`).join(' ');
const install = (what: string, app: string) =>
  run(`npm install --no-audit --no-fund --prefer-offline ${what}`, app);

async function newApp(name: string, source: string): Promise<string> {
  const app = join(temp, name);
  mkdirSync(app);
  writeFileSync(join(app, 'package.json'), '{ "private": true, "type": "module" }');
  await install(`"${source}" ${pinned('typescript', '@types/node')}`, app);
  return app;
}

/** Packing installs and cleans, so each package gets a clone of its own. */
async function pack(name: string, folder: string): Promise<string> {
  await run(`git clone -q clone ${name}`, temp);
  const cwd = join(temp, name, folder);
  return join(cwd, await run('npm pack --silent', cwd));
}

/** Compiles a program, in which every wrong use has to be an error, and runs it. */
async function expectTypedSdk(app: string, sdk: string) {
  const program = `
    import { type Action, Secondkey, SecondkeyError } from '${sdk}';
    import { consumeDecisions, ProposalPublisher } from '${sdk}/kafka';

    export async function uses(client: Secondkey, action: Action) {
      const status: Action['status'] = (await client.propose({ tool: 't', args: {} }, { key: 'k' })).status;
      // @ts-expect-error a proposal needs a key
      await client.propose({ tool: 't', args: {} }, {});
      // @ts-expect-error no such status
      action.status = 'accepted';
      await consumeDecisions({
        kafka: { brokers: [] }, deployment: 'd', groupId: 'g', approvalKeys: [],
        // @ts-expect-error a revision is a number
        onAction: ({ revision }) => revision.trim(),
      });
      return status;
    }
    try {
      new ProposalPublisher({ kafka: { brokers: [] }, deployment: 'd', agent: 'a', privateKey: '' });
    } catch (error) {
      console.log(error instanceof SecondkeyError && error.code);
    }`;
  writeFileSync(join(app, 'main.ts'), program);
  await run(`npx tsc main.ts --strict --module nodenext --types node`, app);
  expect(await run('node main.js', app)).toBe('invalid_request');
}

// The working tree as a repository of its own, so that uncommitted work is tested too.
beforeAll(async () => {
  const files = await run('git ls-files --cached --others --exclude-standard', checkout);
  for (const file of files.split('\n').filter((path) => existsSync(join(checkout, path)))) {
    cpSync(join(checkout, file), join(clone, file));
  }
  await run(
    'git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm Test',
    clone,
  );
});
afterAll(() => rmSync(temp, { recursive: true }));

describe.concurrent.each([
  ['tarball', () => pack('packed', '.')],
  ['git', async () => `git+${pathToFileURL(clone).href}`],
])('secondkey from %s', (name, source) => {
  let app: string;
  beforeAll(async () => {
    app = await newApp(name, await source());
  });

  test.sequential('plays the demo', async () => {
    expect(await run('npx --no secondkey demo', app)).toMatch(/All \d+ scenes/);
  });

  test.sequential('serves the console and its assets', async () => {
    const port = await freePort();
    const gate = spawn('node_modules/.bin/secondkey', ['dev', '--example', '--port', `${port}`], {
      cwd: app,
      env,
      stdio: 'ignore',
    });
    const closed = once(gate, 'close');
    try {
      const get = (path: string) => fetch(`http://localhost:${port}${path}`);
      await until('the gate is ready', async () => (await get('/readyz')).ok, 120_000);
      const assets = (await (await get('/')).text()).match(/\/assets\/[^"]+/g) ?? [];
      const replies = await Promise.all(assets.map(get));
      expect(replies.filter(({ ok }) => !ok)).toEqual([]);
      expect(replies.map(({ headers }) => headers.get('content-type'))).toEqual(
        expect.arrayContaining([expect.stringContaining('javascript'), expect.stringContaining('css')]),
      );
    } finally {
      gate.kill();
      await closed;
    }
  });

  test.sequential('parses SQL', async () => {
    const tool = { risk: 'read', run: 'agent', parts: 'sql(args.sql)' };
    const cases = [{ name: 'a read', tool: 't', args: { sql: 'select 1' }, expect: { verdict: 'allow' } }];
    writeFileSync(join(app, 'sql.yaml'), JSON.stringify({ version: 1, tools: { t: tool } }));
    writeFileSync(join(app, 'sql.test.yaml'), JSON.stringify({ cases }));
    expect(await run('npx --no secondkey policy test sql.test.yaml', app)).toContain('1 passed');
  });

  test.sequential('has a typed SDK', () => expectTypedSdk(app, 'secondkey/sdk'));

  test.sequential('has code and declarations for every export', () => {
    const files = Object.values(manifest.exports).flatMap((file) => [file, file.replace(/js$/, 'd.ts')]);
    expect(files.filter((file) => !existsSync(join(app, 'node_modules/secondkey', file)))).toEqual([]);
  });
});

test('the tutorial can be followed', async () => {
  await run('git clone -q clone tutorial', temp);
  await followTutorial(join(temp, 'tutorial'), temp, env);
});

describe.concurrent('secondkey-sdk', () => {
  let app: string;
  beforeAll(async () => {
    app = await newApp('light', await pack('packed-light', 'packages/sdk'));
  });

  test.sequential('imports with no server, Kafka client or framework installed', async () => {
    const heavy = /^(fastify|pg|pino|kafkajs|ai|langchain|@langchain|@openai|@anthropic-ai)$/;
    expect(readdirSync(join(app, 'node_modules')).filter((name) => heavy.test(name))).toEqual([]);
    expect(
      await run(`node -e "import('secondkey-sdk').then((sdk) => console.log(sdk.Secondkey.name))"`, app),
    ).toBe('Secondkey');
  });

  test.sequential('has a core that bundles without Node built-ins', async () => {
    const stdin = { contents: "export * from 'secondkey-sdk'", resolveDir: app };
    const { metafile } = await build({
      stdin,
      bundle: true,
      format: 'esm',
      platform: 'browser',
      write: false,
      metafile: true,
    });
    expect(Object.values(metafile.outputs)).toMatchObject([
      { imports: [], exports: expect.arrayContaining(['Secondkey']) },
    ]);
  });

  test.sequential('is typed, with kafkajs beside it', async () => {
    await install(`kafkajs@${manifest.dependencies.kafkajs}`, app);
    await expectTypedSdk(app, 'secondkey-sdk');
  });

  test.sequential('has typed adapters that import beside their frameworks', async () => {
    await install(
      pinned('@openai/agents', 'langchain', '@langchain/core', '@langchain/langgraph', 'ai'),
      app,
    );
    const program = ['openai-agents', 'langchain', 'ai', 'claude'].map(
      (name, index) => `
        import * as adapter${index} from 'secondkey-sdk/${name}';
        // @ts-expect-error no such export
        console.log(Object.keys(adapter${index}).length > 0 && !adapter${index}.missing);`,
    );
    writeFileSync(join(app, 'adapters.ts'), program.join(''));
    await run('npx tsc adapters.ts --strict --module nodenext --types node --skipLibCheck', app);
    expect(await run('node adapters.js', app)).toBe('true\ntrue\ntrue\ntrue');
  });
});

// Which of a program's words choose what it does, and what those words say about it.
import type { Manner } from './programs/format.ts';

export const anyOf = (...lists: string[]) => new RegExp(`^(${lists.join(' ').replace(/\s+/g, '|')})$`);

/** These tune any program that has them. */
const tunesAny =
  anyOf(`-- -q --quiet --silent --verbose --?(no-)?colou?rs? --detach --json --no-progress --watch --no-cache
  --if-present --no-warnings --trace-warnings --enable-source-maps --stacktrace --no-daemon --reload --noreload
  --no-open -j\\d+ --frozen(-lockfile)? --locked --no-(install|sync|audit|fund)`);
const valuedForAny = anyOf(
  '--port --log-?level --timeout --concurrency --max-old-space-size --verbosity --limit',
);

/** These tune a test runner, a linter, a formatter or a compiler. */
const tunesCheck =
  anyOf(`-[vqxsl]+ -[uihbdAV] -r[aAfEsxXpP]+ -O\\w? -W[a-z-]+ -g -n\\d+ --help --version --run --ci
  --fix(-dry-run|-only)? --(no-)?write --check --diff --unsafe(-fixes)? --apply --cache --list(-different|Tests)?
  --(no-)?cov(erage)? --no-?[eE]mit --pretty --strict --skipLibCheck --build --incremental --bail --fail-?fast
  --runInBand --watchAll --passWithNoTests --detectOpenHandles --forceExit --update(Snapshot|-snapshots)? --headed
  --lf --ff --last-failed --no-header --co --collect-only --disable-warnings --showlocals --keepdb --noinput
  --no-?capture --no-fail-fast --exact --all(-targets|-features)? --lib --bins --tests --doc
  --release --debug --offline --no-deps --ignore-missing-imports --statistics --show-\\w+ --auto-?correct(-all)?
  --recursive --all-files --frozen-lockfile --type-aware --deny-warnings --changed --staged --info --only-failures -race -short -cover -benchmem -failfast`);
const valuedForCheck =
  anyOf(`-[kntD] -run -count -timeout -bench -coverprofile --grep --testNamePattern --reporter
  --testPathPatterns? --testTimeout --maxWorkers --workers --parallel --retries --test(s|-threads|-name-pattern|-reporter)
  --tb --maxfail --durations --cov(-report)? --deselect --ignore --exclude --select --ext --max-(warnings|diagnostics)
  --(output-|message-)?format --line-length --out[dD]ir -o --example --seed --only -Dtest`);

const checks =
  /(^|[:_-])((run|doc)?tests?|spec|check|type-?check|types|tsc|fmt|format|analy[sz]e|coverage|e2e|\w*lint)($|[:_-])/i;
const builds = /(^|[:_-])(build|compile|bundle|assemble|preview)|(^|:)(test|lint)[A-Z]/;
const sourceFile =
  /\.([cm]?[jt]sx?|vue|svelte|astro|pyi?|rb|go|rs|java|kt|swift|dart|php|exs?|[ch](pp)?|cs|s?css|html|mdx?|txt)(:.*)?$/;
const sourceFolder = /^(\.\/?|(\.\/)?(src|lib|app|apps|packages|tests?|spec|docs)\/.*)$/;
/** What a program is tried on, unless it could be settings or commands. */
const sampleFile =
  /^(?!.*\.(sql|sh|ya?ml|json|toml|tfvars|env)$)((\/tmp|(.*\/)?(examples?|samples?|fixtures|testdata))\/.*|.*\.(csv|log|png|jpe?g|svg|pdf))$/;
/** A file after one of these words, or in such a folder, is what gets run. */
const runsFiles =
  /(^|\/)(run|runner|exec|execute|start|watch|load|apply|scripts?|bin|tasks|migrations?|seeds?|db)(\/|$)/;

export const isCheck = (word: string) => checks.test(word) && !/[/=]/.test(word);
export const isSource = (word: string) => sourceFile.test(word);

/** `dropAll`, `db:drop` and `drop_all.sh` all say `drop`. */
const says = (words: string[], pattern: RegExp) =>
  words.some((word) =>
    word
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .split(/[^a-z]+/)
      .some((each) => pattern.test(each)),
  );

const production = anyOf('prod production prd live staging mainnet');
const destroying =
  anyOf(`(re|un)?deploy (un)?publish release push upload ship promote submit rollout rollback yank
  destroy drop(db|user)? reset(db)? wipe purge truncate flush(all|db)? nuke teardown erase prune delete rimraf
  shred mkfs dd fresh downgrade restore replant reboot shutdown abandon`);
const [store, empty] = ['(db|database|data|tables?|flyway)', '(clean|clear|recreate|rebuild|empty)'];
const destroyingPhrase = new RegExp(
  `\\b(${[
    'migrate\\W(refresh|down|undo|redo|state|\\w+ zero)|migration\\W(revert|undo)|(schema|structure)\\Wload|db\\Wsetup|data-loss',
    `${store}[\\W_]${empty}|${empty}[\\W_]${store}`,
    '^(goreleaser|gh-pages|surge|np|git-filter-repo|bfg|lerna version|skaffold (run|dev))',
    '^(hg|svn|jj|sl) (revert|strip|undo)|^svn (commit|ci)',
  ].join('|')})\\b`,
);
/** These name a kind of build, or a cache. */
const harmlessUse =
  /^--release$|^--reset-cache$|\/release\/|(build|assemble|bundle|compile|test|lint)\W?release/i;

/** Leaves out only what is known to tune the program, or to be a file that it works on. */
export function choosing(words: string[], manner: Manner): string[] {
  const kept: string[] = [];
  let isChecking = manner === 'checks';
  let mayBeValue = false;
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? '';
    if (/^-./.test(word)) {
      const [option = '', value] = word.split(/=(.*)/s);
      const next = words[at + 1] ?? '-';
      const isValued = valuedForAny.test(option) || (isChecking && valuedForCheck.test(option));
      const isTuning = isValued || tunesAny.test(option) || (isChecking && tunesCheck.test(option));
      // Where an operand may be a task, a bare word is not given up as a value.
      const isValue = !next.startsWith('-') && (manner === 'checks' || !/^[a-z][\w:-]*$/.test(next));
      if (isValued && value === undefined && isValue) at++;
      if (!isTuning) kept.push(word);
      mayBeValue = !isTuning && value === undefined;
    } else {
      if (mayBeValue || !isWorkedOn(word, kept.at(-1) ?? '', manner, isChecking)) kept.push(word);
      isChecking ||= manner !== 'exact' && !mayBeValue && (isCheck(word) || word === 'fix');
      mayBeValue = false;
    }
  }
  return kept;
}

function isWorkedOn(word: string, before: string, manner: Manner, isChecking: boolean): boolean {
  if (manner === 'exact' || /^[\w.-]+=|:\/\//.test(word)) return false;
  if (manner === 'checks') return !production.test(word) && !destroying.test(word);
  if (isChecking && isSource(word)) return true;
  if (destroys([word])) return false;
  if (isChecking) return (manner === 'free' ? /[./]|::/ : /\/|::/).test(word);
  return (
    !runsFiles.test(word) &&
    !runsFiles.test(before) &&
    [sourceFile, sourceFolder, sampleFile].some((each) => each.test(word))
  );
}

/** Whether these words say that a program pushes, deploys or destroys, or does more than build for production. */
export function destroys(words: string[], settings: string[] = []): boolean {
  const isBuild = words.some((word) => builds.test(word) || isCheck(word));
  const named = words.filter(
    (word, index) =>
      !harmlessUse.test(word) && !(isBuild && /^release$/i.test(word) && words[index - 1]?.[0] === '-'),
  );
  return (
    says(named, destroying) ||
    destroyingPhrase.test(words.join(' ')) ||
    (!isBuild && says([...words, ...settings], production))
  );
}

const promptingProgram =
  anyOf(`i?pdb [ib]python IPython code asyncio irb pry iex erl ghci jshell scala R julia lua gdb lldb
  dlv fish ksh t?csh pwsh powershell cmd nu busybox n?vim? view ex ed nano emacs less more h?top tmux screen script su
  expect \\w+cli osascript crontab at parallel`);
const promptingWord =
  anyOf(`-it? --interactive --pdb --inspect-brk (\\w+:)?(db)?(shell|console|repl) shell_plus tinker
  ipython psql mysql ssh`);

/** Whether it would go on to run what is typed into it, or commands that nobody sees. */
export const prompts = (words: string[]) =>
  promptingProgram.test(words[words[1] === '-m' ? 2 : 0] ?? '') ||
  words.some((word) => promptingWord.test(word)) ||
  /(rails (c|db)|^deno)$/.test(words.join(' '));

/** These change the shell in ways that the parts after them do not show. */
const shellState =
  anyOf(`(un)?alias trap declare typeset local readonly let shopt (un)?setopt hash enable ulimit umask
  mapfile readarray getopts bind fc autoload emulate zmodload`);
const hostingProgram =
  anyOf(`heroku railway supabase firebase eas pulumi cdk sam serverless sls sst amplify doctl render
  convex turso neonctl pscale kamal cap fastlane ansible(-playbook)? argocd flux eksctl oc terragrunt nomad stripe rclone`);
const looksOnly =
  anyOf(`(\\w+:)?(list|ls|status|logs?|ps|info|view|show|whoami|version|diff|preview|synth|gen|lint)
  --(help|version)`);
const actsFar = anyOf('apply up down sync send rm remove terminate config');

/** Whether a program that the table does not know may do more, each time, than one approval could weigh. */
export const mayActFar = (name: string, args: string[]) =>
  shellState.test(name) ||
  // A phrase may be a command for it to run.
  args.some((word) => actsFar.test(word) || (/\s/.test(word) && name !== 'pkill' && !isCheck(name))) ||
  (hostingProgram.test(name) && !args.slice(0, 3).some((word) => looksOnly.test(word)));

const secretWord = anyOf('secrets? token password passwd credentials? apikey keychain decrypt');
const secretStore =
  anyOf(`(print)?env vars variables config:get auth login op pass gopass vault sops gpg security
  doppler pbpaste history api-keys dotenvx? config:show diffsettings`);
/** These open every file in a folder, and no look follows them. */
const opensFolders = anyOf('ag ack ugrep ug rga sift pt zip 7za? cpio');

/** The value of such an option would be stored in the kind. */
const signsIn =
  / (--?[\w-]{0,40}((api|access|private)-?key|pass|pwd|auth|bearer) |(-u|--user(name)?) (\S+:|\S+ -p))/i;

export const speaksOfSecrets = (words: string[]) =>
  says(words, secretWord) ||
  /\bsupabase (status|start)\b/.test(words.join(' ')) ||
  words.some((word) => secretStore.test(word)) ||
  opensFolders.test(words[0] ?? '') ||
  signsIn.test(words.join(' '));

/** A word as a kind may show it, which is stored and listed. Undefined if it may be a secret, or is more than a plain phrase. */
export function showable(word: string): string | undefined {
  // No kind is this long, and the patterns below are not linear.
  if (word.length > 400) return undefined;
  const bare = word.replace(/(:\/\/)[^/]*@/, '$1');
  const [name = '', value] = bare.split(/=(.*)/s);
  if (
    value !== undefined &&
    /secret|token|pass|pwd|credential|key|auth|dsn|cookie|webhook|(^|_)pat$/i.test(name)
  )
    return /^(test|dummy|fake|true|false|[01x]?)$/.test(value) ? bare : undefined;
  const isToken =
    /\b([sr]k[_-](live|test|proj|ant)|gh[pousr]|github_pat|glpat|xox[a-z]|whsec)[_-]/.test(bare) ||
    bare.match(/[a-z\d]{16,}/gi)?.some((run) => /\d/.test(run) && /[a-z]/i.test(run));
  if (!isToken && /^\w[\w-]*( [\w-]+)+$/.test(bare)) return `"${bare}"`;
  return isToken || /[\s\p{C};]|:\/\/.*[?@]|:[^/@]+@/u.test(bare) ? undefined : bare;
}

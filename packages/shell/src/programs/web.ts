// HTTP clients, and the programs of code hosts.
import type { ProgramEntry, ProgramTable } from './format.ts';
import {
  changes,
  deploys,
  group,
  reads,
  reveals,
  revealsHere,
  switches,
  unclear,
  withShared,
} from './remote.ts';

const bodies = '-d --data --data-ascii --data-binary --data-raw --data-urlencode --json';
const forms = '-F --form --form-string';

// Left out, and so in doubt: --next, -K, -n, proxies, --resolve and sockets, which change what is sent or where to.
const curl: ProgramEntry = {
  flags: `-#046fgiIkLNqsSv --silent --show-error --fail --fail-with-body --include --head --insecure --location --verbose
    --compressed --globoff --no-buffer --no-progress-meter --progress-bar --http1.1 --http2 --ipv4 --ipv6 --create-dirs
    --retry-connrefused --retry-all-errors`,
  options: {
    text: `-Aemru --user-agent --referer --max-time --connect-timeout --range --user --retry --retry-delay
      --retry-max-time --max-redirs --max-filesize --limit-rate --noproxy --proto`,
    url: '--url',
    method: '-X --request',
    header: '-H --header',
    data: `${bodies} ${forms} -w --write-out`,
    cookies: '-b --cookie',
    reads: '-T --upload-file --cacert',
    output: '-cDo --cookie-jar --dump-header --output',
  },
  operands: 'url...',
  remote: 'reads',
  when: {
    [bodies]: { remote: 'changes' },
    '-G --get': { remote: 'reads' },
    [`${forms} -T --upload-file`]: { remote: 'changes' },
    '-O --remote-name': { operands: 'download...' },
  },
};

const wget: ProgramEntry = {
  flags: '-46cqSv --quiet --continue --server-response --no-verbose --no-check-certificate --show-progress',
  options: {
    text: '-tTU --tries --timeout --user-agent --max-redirect --post-data --body-data',
    method: '--method',
    header: '--header',
    reads: '--post-file --body-file',
    output: '-O --output-document',
  },
  operands: 'download...',
  remote: 'reads',
  when: {
    '-O --output-document --spider': { operands: 'url...' },
    '--post-data --post-file --body-data --body-file': { remote: 'changes' },
  },
};

/** Left out: --web, which starts a browser. */
const shows = (flags = '', text = '', operands = 'item...') =>
  reads(flags, `-L --limit --json --template ${text}`, { options: { jq: '-q --jq' }, operands });

const filters = `-aABHlmsS --assignee --author --base --head --label --milestone --state --search --app --mention`;
const fields = '-fF --raw-field --field';

const api: ProgramEntry = {
  flags: '-i --include --paginate --slurp --silent',
  options: {
    text: '-pt --preview --template --cache',
    jq: '-q --jq',
    method: '-X --method',
    header: '-H --header',
    data: fields,
    reads: '--input',
    elsewhere: '--hostname',
  },
  operands: 'endpoint',
  remote: 'reads',
  // With a method of their choosing, fields go into the query.
  when: {
    [fields]: { remote: 'changes' },
    '-X --method': { remote: 'reads' },
    '--input': { remote: 'changes' },
  },
};

const edits = 'create edit close reopen comment delete lock unlock';
const status = reads('-a --active', '-h --hostname', { when: { '-t --show-token': { does: ['secret'] } } });
const repository = { options: { target: '-R --repo' } };

const gh = group(
  {
    pr: group({
      'list ls': shows('-d --draft', filters),
      'view status': shows('-c --comments --conflict-status'),
      diff: shows('--name-only --patch', '--color'),
      checks: shows('--watch --required --fail-fast', '-i --interval'),
      [`${edits} merge ready review revert update-branch`]: changes,
    }),
    issue: group({
      'list ls': shows('', filters),
      'view status': shows('-c --comments'),
      [`${edits} develop pin unpin transfer`]: changes,
    }),
    run: group({
      'list ls': shows('-a --all', '-bcesuw --branch --commit --event --status --user --workflow --created'),
      view: shows('-v --verbose --log --log-failed --exit-status', '-aj --attempt --job'),
      watch: shows('--exit-status --compact', '-i --interval'),
      'cancel delete rerun': changes,
    }),
    workflow: group({ 'list ls view': shows('-ay --all --yaml', '-r --ref'), 'run enable disable': changes }),
    release: group({
      'list ls view': shows('--exclude-drafts --exclude-pre-releases'),
      'create edit delete delete-asset upload': deploys,
    }),
    repo: group({
      'list ls view': shows('--source --fork --no-archived', '-b --branch --visibility', 'target'),
      'create edit delete fork rename archive unarchive sync': changes,
      'set-default': switches,
    }),
    search: group({
      'code commits issues prs repos': shows(
        '',
        '--owner --language --state --sort --author --label',
        'text...',
      ),
    }),
    // A secret's value cannot be read back, but a variable's can.
    'label cache secret': group({ 'list ls': shows(), 'create edit delete set clone': changes }),
    variable: group({ 'list ls get': reveals, 'set delete': changes }),
    gist: group({ 'create edit delete rename': changes }),
    auth: group({ status, 'token git-credential': revealsHere, 'login logout switch refresh': switches }),
    config: group({ get: revealsHere }),
    status: shows(),
    api,
    version: {},
  },
  { aims: 'gh' },
);

const glab = group(
  {
    'mr issue ci release repo': group({
      'list ls view diff status trace': reads('-Ac --all --comments', '-FpP --output --page --per-page', {
        operands: 'item...',
      }),
      'create update close reopen note delete merge approve revoke rebase run retry cancel': changes,
    }),
    variable: group({ 'list ls get export': reveals, 'set update delete': changes }),
    auth: group({ status }),
    config: group({ get: revealsHere }),
    api,
    version: {},
  },
  { aims: 'glab' },
);

export const web: ProgramTable = {
  curl,
  wget,
  gh: withShared(repository, gh),
  glab: withShared(repository, glab),
  'dig nslookup host': reads('-46', '-t', { operands: 'host...', options: { host: '-x' } }),
  ping: reads('-46q', '-cntwW', { operands: 'host' }),
  'http https ssh scp sftp rsync nc ncat netcat socat telnet ftp': {
    ...unclear,
    does: ['runs'],
  },
};

import type { ProgramEntry, ProgramTable } from './format.ts';

const diffFlags = `-abpRsuwWz -MCBU= --cached --staged --stat= --shortstat --numstat --dirstat= --summary --patch --no-patch
  --name-only --name-status --raw --check --quiet --exit-code --color= --no-color --word-diff= --color-words= --unified=
  --ignore-all-space --ignore-space-change --ignore-space-at-eol --ignore-blank-lines --ignore-cr-at-eol --no-prefix
  --no-ext-diff --no-renames --find-renames= --function-context --binary --full-index --relative= --minimal --patience
  --histogram --compact-summary --diff-filter= --merge-base --abbrev= --submodule=`;

const logFlags = `${diffFlags} -#giEFm --oneline --graph --decorate= --no-decorate --all --branches= --tags= --remotes=
  --follow --reverse --merges --no-merges --first-parent --abbrev-commit --pretty= --format= --date= --left-right
  --full-history --source --topo-order --date-order --count --regexp-ignore-case --pickaxe-regex --parents`;

const history: ProgramEntry = {
  flags: logFlags,
  options: {
    text: '-nSG --max-count --skip --since --after --until --before --author --committer --grep',
    mentions: '-L',
    writes: '--output',
  },
  operands: 'mentions...',
};

const looks = (flags: string, text?: string): ProgramEntry => ({
  flags,
  ...(text && { options: { text } }),
  operands: 'mentions...',
});
const changes = (flags: string, text?: string): ProgramEntry => ({ ...looks(flags, text), here: 'writes' });
const discards: ProgramEntry = {
  anyOption: true,
  operands: 'mentions...',
  here: 'writes',
  does: ['discards'],
};
const remote: ProgramEntry = { anyOption: true, operands: 'mentions...', does: ['network'] };
const refFilters = '--contains --no-contains --merged --no-merged --points-at';

export const git: ProgramTable = {
  git: {
    flags: '-P --no-pager --no-optional-locks',
    options: { folder: '-C' },
    here: 'lists',
    commands: {
      status: looks('-bsvz -u= --short --branch --porcelain= --long --untracked-files= --ignored= --verbose'),
      'log show shortlog whatchanged rev-list diff-tree diff-index diff-files': history,
      diff: { ...history, when: { '--no-index': { operands: 'reads...', whole: true } } },
      reflog: { ...history, commands: { 'expire delete drop': discards } },
      'blame annotate': looks('-CefMlnpstw --porcelain --line-porcelain --date= --show-email', '-L'),
      grep: {
        flags: `-#cEFhHiIlLnoPpqvwW --cached --count --ignore-case --line-number --name-only --files-with-matches
          --fixed-strings --extended-regexp --word-regexp --heading --break --and --or --not --color=`,
        options: { text: '-ABCem' },
        operands: 'text mentions...',
        when: { '-e': { operands: 'mentions...' } },
      },
      'ls-files': {
        flags: '-cdmoiz --cached --deleted --modified --others --ignored --exclude-standard --error-unmatch',
        operands: 'pathspec...',
        otherwise: '.',
        prints: 'paths',
        when: {
          '-oi --others --ignored': { whole: true },
          '-stuv --stage --unmerged --eol --full-name': { prints: 'text' },
        },
      },
      'ls-tree': looks('-dlrtz --name-only --long --full-tree'),
      'cat-file': looks('-epst'),
      'rev-parse':
        looks(`-q --abbrev-ref= --short= --show-toplevel --show-prefix --git-dir --git-common-dir --verify
        --is-inside-work-tree --symbolic-full-name --quiet`),
      'describe merge-base name-rev show-ref for-each-ref check-ignore count-objects cherry version': looks(
        `-aqvH --all --tags --heads --always --dirty= --long --abbrev= --is-ancestor --fork-point --name-only --format=
          --sort= --count= --contains --verify`,
      ),
      config: {
        flags: '--local',
        operands: 'text...',
        does: ['unknown'],
        when: { '-l --list --get --get-all --get-regexp': { does: [] } },
      },
      remote: {
        flags: '-v --verbose',
        commands: { 'get-url': looks('--all --push'), 'show update prune': remote },
      },
      worktree: { commands: { list: { flags: '--porcelain' }, 'remove prune': discards } },
      submodule: { commands: { status: { flags: '--recursive' }, 'update add sync': remote } },

      branch: {
        flags:
          '-arv --all --remotes --verbose --show-current --color= --no-color --sort= --format= --no-track',
        operands: 'changes...',
        when: {
          [`-l --list ${refFilters}`]: { operands: 'text...' },
          '-dDfM --delete --force': { does: ['discards'] },
        },
      },
      tag: {
        flags: '-a -n= --sort=',
        options: { text: '-m' },
        operands: 'changes...',
        when: {
          [`-l --list ${refFilters}`]: { operands: 'text...' },
          '-df --delete --force': { does: ['discards'] },
        },
      },
      init: {
        flags: '-q --quiet',
        options: { text: '-b --initial-branch' },
        operands: 'writes',
        otherwise: '.',
        whole: true,
      },
      // By force it takes in ignored files, which a diff would then show.
      add: {
        ...changes('-AnNuv --all --dry-run --intent-to-add --update --verbose'),
        when: { '-f --force': { operands: 'reads...', otherwise: '.', whole: true } },
      },
      mv: {
        flags: '-kv',
        operands: 'moves... into',
        here: 'writes',
        when: { '-f --force': { does: ['discards'] } },
      },
      rm: {
        flags: '-qr --quiet --ignore-unmatch',
        operands: 'deletes...',
        here: 'writes',
        when: { '-f --force': { does: ['discards'] }, '--cached': { operands: 'lists...' } },
      },
      // These run the project's hooks.
      commit: {
        flags: '-anqsv --all --no-verify --quiet --signoff --allow-empty --no-edit --no-gpg-sign',
        options: { text: '-m --message --author --date --fixup', reads: '-F --file' },
        operands: 'mentions...',
        here: 'writes',
        does: ['runs'],
        when: { '--amend': { does: ['runs', 'discards'] } },
      },
      'merge cherry-pick revert': {
        ...changes('-nqx --no-commit --no-edit --no-ff --ff-only --squash --continue --quiet', '-m'),
        does: ['runs'],
        when: { '--abort --skip': { does: ['discards'] } },
      },
      switch: {
        ...changes('-dqt --detach --quiet --track', '-c --create'),
        when: { '-fC --force --discard-changes --force-create': { does: ['discards'] } },
      },
      // Without -b, nothing tells a branch from a file whose changes would be lost.
      checkout: {
        ...changes('-qt --quiet --track', '-b'),
        does: ['discards'],
        when: { '-b': { does: [] }, '-fBp --force --ours --theirs --patch': { does: ['discards'] } },
      },
      restore: {
        ...changes('-q', '-s --source'),
        does: ['discards'],
        when: { '-S --staged': { does: [] }, '-W --worktree': { does: ['discards'] } },
      },
      reset: {
        flags: '-q --quiet --mixed --soft',
        operands: 'commit mentions...',
        here: 'writes',
        when: { '--hard --merge --keep': { does: ['discards'] } },
      },
      clean: {
        ...changes('-dfqxX --force', '-e'),
        does: ['discards'],
        when: { '-n --dry-run': { does: [], here: 'lists' } },
      },
      stash: {
        ...changes('-kqu --keep-index --include-untracked --quiet', '-m --message'),
        commands: {
          'list show': history,
          'push save pop apply': changes(
            '-kqu --keep-index --include-untracked --quiet --index',
            '-m --message',
          ),
          'drop clear': discards,
        },
      },
      apply: {
        flags: '-3Rv --3way --reverse --verbose --index --cached --reject --whitespace= --ignore-whitespace',
        options: { text: '-p' },
        operands: 'reads...',
        does: ['unknown'],
        when: { '--check': { does: [] } },
      },
      'rebase filter-branch filter-repo gc prune update-ref read-tree checkout-index': discards,
      'fetch pull push clone ls-remote send-email': remote,
    },
  },
};

import type { ProgramEntry, ProgramTable } from './format.ts';
import { changes as sends, revealsHere, unclear } from './remote.ts';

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
/** For a command that shows names and no content. */
const names = (flags: string, text?: string): ProgramEntry => ({
  ...looks(flags, text),
  operands: 'pathspec...',
});
const changes = (flags: string, text?: string): ProgramEntry => ({ ...looks(flags, text), here: 'writes' });
const discards: ProgramEntry = {
  anyOption: true,
  operands: 'mentions...',
  here: 'writes',
  does: ['discards'],
};
const fetches: ProgramEntry = {
  flags: '-pqtv --all --prune --tags --no-tags --quiet --verbose --unshallow --dry-run',
  options: { text: '--depth --deepen --filter' },
  operands: 'repository refspec...',
  remote: 'reads',
};
const settings: ProgramEntry = {
  flags: '--local --global --system --get --get-all --all --bool --show-origin --show-scope',
  operands: 'setting',
  when: { '-l --list --get-regexp': { operands: 'text...', does: ['secret'] } },
};
const picks: ProgramEntry = {
  ...changes('-nx --no-commit --no-edit', '-m'),
  does: ['runs'],
  when: { '--continue': { edits: true }, '--abort --skip': { does: ['discards'] } },
};
const refFilters = '--contains --no-contains --merged --no-merged --points-at';

export const git: ProgramTable = {
  git: {
    flags: '-P --no-pager --no-optional-locks',
    options: { folder: '-C' },
    here: 'lists',
    commands: {
      // With -v it would show content.
      status: names(
        '-bsz -u= --short --branch --porcelain= --long --untracked-files= --ignored= --show-stash',
      ),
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
      'ls-tree': names('-dlrtz --name-only --long --full-tree'),
      'cat-file': looks('-epst'),
      'rev-parse':
        looks(`-q --abbrev-ref= --short= --show-toplevel --show-prefix --git-dir --git-common-dir --verify
        --is-inside-work-tree --is-bare-repository --is-shallow-repository --absolute-git-dir --show-cdup
        --symbolic-full-name --quiet`),
      'check-ignore check-attr': names('-anqv --all --no-index --non-matching --quiet --verbose'),
      'symbolic-ref': { flags: '-q --quiet --short', operands: 'text' },
      'describe merge-base name-rev show-ref show-branch for-each-ref count-objects cherry version': looks(
        `-aqvH --all --tags --heads --always --dirty= --long --abbrev= --is-ancestor --fork-point --name-only --format=
          --sort= --count= --contains --verify --exact-match --match= --merged= --no-merged=`,
      ),
      config: {
        ...settings,
        commands: { get: settings, list: revealsHere, 'set unset edit': { ...settings, does: ['unknown'] } },
      },
      'credential credential-store credential-cache var': { ...revealsHere, does: ['secret', 'unknown'] },
      remote: {
        when: { '-v --verbose': { does: ['remotes'] } },
        commands: {
          'get-url': { flags: '--all --push', operands: 'text', does: ['remotes'] },
          show: { flags: '-n', operands: 'repository', remote: 'reads', does: ['remotes'] },
          'update prune': { flags: '-p --prune', operands: 'repository', remote: 'reads' },
        },
      },
      worktree: {
        commands: {
          list: { flags: '-v --porcelain' },
          add: {
            flags: '-dq --detach --quiet --track',
            options: { text: '-b' },
            operands: 'writes text',
            here: 'writes',
            whole: true,
            does: ['runs'],
          },
          'remove prune': discards,
        },
      },
      submodule: {
        commands: {
          status: { flags: '--recursive' },
          update: { ...changes('-q --init --recursive --quiet', '--depth'), does: ['runs'], remote: 'reads' },
          'add sync': unclear,
        },
      },

      branch: {
        flags:
          '-arv --all --remotes --verbose --show-current --color= --no-color --sort= --format= --no-track --track',
        operands: 'changes...',
        when: {
          [`-l --list ${refFilters}`]: { operands: 'text...' },
          // Without force, it refuses to delete a branch that is not merged.
          '-dmu --delete --move --set-upstream-to --unset-upstream': { here: 'writes' },
          '-DfM --force': { does: ['discards'] },
        },
      },
      tag: {
        flags: '-n= --sort= --format=',
        options: { text: '-m --message' },
        operands: 'changes...',
        when: {
          '-a --annotate': { edits: true },
          '-m --message': { edits: false },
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
        flags: '-anqsSv --all --no-verify --quiet --signoff --allow-empty --no-gpg-sign',
        options: { text: '-m --message --author --date --fixup --trailer', reads: '-F --file' },
        operands: 'mentions...',
        here: 'writes',
        does: ['runs'],
        edits: true,
        when: {
          '--amend': { does: ['runs', 'discards'] },
          '-mF --message --file --no-edit': { edits: false },
        },
      },
      merge: {
        ...changes('-nq --no-ff --quiet --no-commit --no-edit --ff-only --squash', '-m'),
        does: ['runs'],
        when: { '--continue': { edits: true }, '--abort': { does: ['discards'] } },
      },
      'cherry-pick revert': picks,
      switch: {
        ...changes('-dqt --detach --quiet --track', '-c --create'),
        when: { '-fC --force --discard-changes --force-create': { does: ['discards'] } },
      },
      checkout: {
        ...changes('-qt --quiet --track', '-b'),
        operands: 'branch...',
        when: {
          '-b': { operands: 'mentions...' },
          '-fBp --force --ours --theirs --patch': { does: ['discards'] },
        },
      },
      restore: {
        ...changes('-q', '-s --source'),
        does: ['discards'],
        when: {
          '-S --staged': { does: [], operands: 'pathspec...' },
          '-W --worktree': { does: ['discards'], operands: 'mentions...' },
        },
      },
      reset: {
        flags: '-q --quiet --mixed --soft',
        operands: 'commit pathspec...',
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
        when: { '--check --stat --numstat': { does: [] } },
      },
      'rebase filter-branch filter-repo gc prune update-ref read-tree checkout-index': discards,
      fetch: fetches,
      pull: {
        ...fetches,
        flags: `${fetches.flags} -r --rebase --no-rebase --autostash --ff-only --no-edit`,
        here: 'writes',
        does: ['runs'],
      },
      'ls-remote': {
        flags: '-hqt --heads --tags --refs --symref --exit-code',
        operands: 'repository text...',
        remote: 'reads',
        does: ['remotes'],
      },
      clone: {
        flags: '-q --quiet --single-branch --no-tags',
        options: { text: '-b --branch --depth --filter' },
        operands: 'repository writes',
        here: 'writes',
        whole: true,
        remote: 'reads',
      },
      push: { ...sends, operands: 'repository refspec...', does: ['destroys'] },
      'send-email': sends,
    },
  },
};

import type { ProgramEntry, ProgramTable } from './format.ts';

const reader = (flags: string, text?: string, prints?: ProgramEntry['prints']): ProgramEntry => ({
  flags,
  ...(text && { options: { text } }),
  ...(prints && { prints }),
  operands: 'reads...',
});

const ends: ProgramEntry = {
  flags: '-#qrvfF --quiet --follow=',
  options: { text: '-nc --lines --bytes' },
  operands: 'reads...',
  prints: 'input',
  when: { '-cv --bytes': { prints: 'text' } },
};

export const text: ProgramTable = {
  cat: reader('-AbeEnstTuv --number --show-all --show-ends --show-tabs --squeeze-blank'),
  'head tail': ends,
  nl: reader('-p', '-bdfhilnsvw --body-numbering --number-format --number-separator --number-width'),
  wc: {
    flags: '-clLmw --bytes --chars --lines --words --max-line-length',
    operands: 'lists...',
    prints: 'digits',
  },
  cut: reader(
    '-nsz --complement --only-delimited',
    '-bcdf --bytes --characters --delimiter --fields --output-delimiter',
  ),
  'tac rev zcat': reader('-b'),
  paste: reader('-sz --serial', '-d --delimiters'),
  comm: reader('-123'),
  cmp: reader('-bls --silent --quiet', '-in'),
  join: reader('-i', '-12aejotv'),
  column: reader('-entx --table', '-cos'),
  'fold fmt': reader('-#bsu', '-w'),
  'expand unexpand': reader('-#ai', '-t'),
  od: reader('-abcdovx -w=', '-AjNt'),
  hexdump: reader('-bcCdovx', '-ns'),
  // It does not join options: `-pc` is `-p`, and takes no value.
  xxd: {
    oneDash: true,
    flags: '--b --i --p --ps --r --u',
    options: { text: '--c --g --l --s' },
    operands: 'reads writes',
  },
  strings: { ...reader('-#a', '-nt'), optionFiles: true },
  base64: reader('-dD --decode', '-w --wrap'),
  'md5sum sha1sum sha224sum sha256sum sha384sum sha512sum shasum cksum md5': reader('-bq', '-a'),
  'less more': { ...reader('-FNRSX'), edits: true },
  sort: {
    flags:
      '-bdfghiMnrRsuVz --reverse --unique --numeric-sort --human-numeric-sort --version-sort --stable --ignore-case',
    options: { text: '-kt --key --field-separator', writes: '-o --output' },
    operands: 'reads...',
    prints: 'input',
  },
  uniq: {
    flags: '-diu --repeated --unique --ignore-case',
    options: { text: '-fsw' },
    operands: 'reads writes',
    prints: 'input',
    when: { '-c --count': { prints: 'text' } },
  },
  diff: {
    flags: `-#abBcEiNpqsuwyZ --brief --color= --unified= --context= --side-by-side --suppress-common-lines --new-file
      --ignore-all-space --ignore-space-change --ignore-blank-lines --strip-trailing-cr --recursive -r`,
    options: { text: '-CIUWx --exclude --label --width' },
    operands: 'reads...',
    // Even without -r, it compares the files of a folder.
    whole: true,
  },
  jq: {
    flags:
      '-aCceMnjrRsS --raw-output --compact-output --slurp --sort-keys --raw-input --null-input --exit-status --tab --join-output',
    options: { text: '--indent', pair: '--arg --argjson' },
    operands: 'jq reads...',
  },

  'grep egrep fgrep': {
    flags: `-#aEFGiIPqsUvwxyzZ --null --color= --colour= --extended-regexp --fixed-strings --perl-regexp --ignore-case --text
      --invert-match --word-regexp --line-regexp --quiet --no-messages --line-buffered --no-group-separator`,
    options: {
      text: `-ABCem --after-context --before-context --context --regexp --max-count --binary-files --exclude-dir`,
      reads: '-f --file',
      filter: '--include',
      skip: '--exclude',
    },
    operands: 'text reads...',
    prints: 'input',
    when: {
      '-ef --regexp --file': { operands: 'reads...' },
      '-rR --recursive': { whole: true, here: 'searches', prints: 'text' },
      '-bchHnoTABC --byte-offset --count --no-filename --with-filename --line-number --only-matching': {
        prints: 'text',
      },
      '-lL --files-with-matches --files-without-match': { prints: 'paths' },
    },
  },
  rg: {
    flags: `-0abcFHiINnoPpqSsUvwx --count --count-matches --fixed-strings --ignore-case --smart-case --case-sensitive
      --line-number --no-line-number --only-matching --pcre2 --pretty --quiet --multiline --multiline-dotall --json
      --invert-match --word-regexp --line-regexp --heading --no-heading --with-filename --no-filename --column
      --no-messages --stats --trim --vimgrep --null --text`,
    options: {
      text: `-ABCdeMmrTt --after-context --before-context --context --regexp --max-count --max-depth --max-columns
        --max-filesize --replace --type --type-not --color --sort --sortr`,
      reads: '-f --file',
      filter: '-g --glob --iglob',
    },
    operands: 'text reads...',
    here: 'searches',
    when: {
      '-ef --regexp --file': { operands: 'reads...' },
      '-.u --hidden --no-ignore --no-ignore-vcs --unrestricted': { whole: true },
      '-l --files-with-matches --files-without-match': { prints: 'paths' },
      '--files': { operands: 'lists...', otherwise: '.', prints: 'paths' },
    },
  },
  'sed gsed': {
    flags: '-Enrsuz --quiet --silent --regexp-extended --separate --null-data --posix --sandbox',
    options: { sed: '-e --expression', suffix: '-i= --in-place=' },
    operands: 'sed reads...',
    when: { '-e --expression': { operands: 'reads...' }, '-i --in-place': { inPlace: true } },
  },
  'awk gawk mawk nawk': { options: { text: '-Fv' }, operands: 'awk reads...' },
};

import type { ProgramTable } from './format.ts';

export const files: ProgramTable = {
  'ls dir': { anyOption: true, operands: 'lists...', otherwise: '.' },
  tree: {
    flags: '-adfhinpstCDFJ --dirsfirst --noreport --gitignore --prune --du',
    options: { text: '-LIP --filelimit --charset' },
    operands: 'lists...',
    otherwise: '.',
  },
  du: {
    flags: '-abcghkmsxA --all --apparent-size --human-readable --summarize --total',
    options: { text: '-d --max-depth --exclude' },
    operands: 'lists...',
    otherwise: '.',
  },
  stat: { flags: '-Ltfx', options: { text: '-c --format --printf' }, operands: 'lists...' },
  'readlink realpath': {
    flags: '-efmnqs --canonicalize',
    options: { lists: '--relative-to' },
    operands: 'lists...',
  },
  file: { flags: '-biIL --brief --mime --mime-type --mime-encoding', operands: 'lists...' },
  'fd fdfind': {
    flags: '-aFgHIilpsu0 --hidden --no-ignore --glob --fixed-strings --full-path --absolute-path',
    options: { text: '-deEt --max-depth --extension --exclude --type' },
    operands: 'text lists...',
    here: 'lists',
  },

  mkdir: { flags: '-pv --parents --verbose', options: { text: '-m --mode' }, operands: 'writes...' },
  mktemp: { flags: '-dq --directory' },
  touch: { flags: '-acm', options: { text: '-dt --date', lists: '-r --reference' }, operands: 'writes...' },
  truncate: { flags: '-c', options: { text: '-s --size' }, operands: 'writes...' },
  tee: { flags: '-ai --append', operands: 'writes...' },
  'rm unlink': { flags: '-dfiIrRv --force --recursive --verbose --dir', operands: 'deletes...' },
  rmdir: { flags: '-v --ignore-fail-on-non-empty', operands: 'deletes...' },
  cp: {
    flags: '-finpuvP --force --no-clobber --verbose --update --preserve=',
    options: { into: '-t --target-directory' },
    operands: 'reads... into',
    when: {
      '-arR --archive --recursive': { whole: true },
      '-t --target-directory': { operands: 'reads...' },
    },
  },
  mv: {
    flags: '-finuv --force --no-clobber --verbose --update',
    options: { into: '-t --target-directory' },
    operands: 'moves... into',
    whole: true,
    when: { '-t --target-directory': { operands: 'moves...' } },
  },
  chmod: {
    flags: '-cfv',
    operands: 'text writes...',
    when: { '-R --recursive': { whole: true }, '-rwx': { operands: 'writes...' } },
  },
  // A link would let a later path mean something other than it says.
  ln: { flags: '-fnrsv', operands: 'reads... into', does: ['opaque'] },

  patch: {
    flags: '-fNRstu --forward --reverse --silent --batch --no-backup-if-mismatch',
    options: { text: '-pF --strip --fuzz', reads: '-i --input' },
    operands: 'writes reads',
    // The patch can name further files, and leaves its rejects beside them.
    does: ['unknown'],
    when: { '--dry-run': { operands: 'reads reads', does: [] } },
  },
  tar: {
    flags: '-vzjJ',
    options: { mentions: '-f --file', folder: '-C --directory', text: '--exclude' },
    operands: 'reads...',
    whole: true,
    does: ['opaque'],
    // It starts a program to unpack, or to reach an archive on another machine.
    when: { '-t --list': { does: ['runs'], kind: 'checks' }, '-cx --create --extract': { does: ['opaque'] } },
  },
  unzip: {
    flags: '-oq',
    options: { writes: '-d' },
    operands: 'reads mentions...',
    does: ['opaque'],
    when: { '-lt': { does: [] } },
  },
};

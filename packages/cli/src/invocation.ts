import { basename, delimiter, dirname, join, resolve, sep } from 'node:path';

const quote = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

export const shellLine = (...words: string[]) => words.map(quote).join(' ');

/** A line that runs this same CLI again when it is pasted into a POSIX shell in the folder `cwd`. */
export function commandLine(args: string[], cwd = process.cwd()): string {
  return shellLine(...invocation(cwd), ...args);
}

function invocation(cwd: string): string[] {
  const { npm_package_json: manifest, npm_command: npmCommand, PATH = '' } = process.env;
  const script = resolve(process.argv[1] ?? '');
  const isInside = (folder: string) => join(cwd, sep).startsWith(join(folder, sep));

  const checkout = manifest && dirname(manifest);
  if (checkout && script === join(checkout, 'scripts', 'run.js')) {
    return ['npm', ...(isInside(checkout) ? [] : ['--prefix', checkout]), 'run', '-s', 'secondkey', '--'];
  }
  if (basename(script) === 'secondkey') {
    const bin = dirname(script);
    // npm puts a project's own binaries on the PATH only while it runs one.
    const isLocal = bin.endsWith(join('node_modules', '.bin'));
    if (isLocal && npmCommand && isInside(dirname(dirname(bin)))) return ['npx', 'secondkey'];
    if (!isLocal && PATH.split(delimiter).includes(bin)) return ['secondkey'];
  }
  return ['node', script];
}

// Policy lists secret files. A secret variable is known by its name, or by a password in its URL.
export const secretNames = [
  '*TOKEN',
  '*SECRET*',
  '*PASSWORD*',
  '*PASSWD',
  '*PASSPHRASE',
  '*_PASS',
  '*_PWD',
  '*_PAT',
  '*_KEY',
  '*APIKEY',
  '*CREDENTIALS',
];

const named = new RegExp(`^(${secretNames.join('|').replaceAll('*', '.*')})$`, 'i');

export const hasSecretName = (name: string) => named.test(name);

/** The sandbox sets a proxy of its own, and Claude Code hands each command a token for talking to itself. */
const isTheHosts = (name: string) => /_proxy$|^CLAUDE_CODE_MESSAGING_TOKEN$/i.test(name);

export const secretVariables = (env: NodeJS.ProcessEnv): string[] =>
  Object.entries(env)
    .filter(
      ([name, value]) => value && (hasSecretName(name) || /^[\w+:]+\/\/[^\s/@:]*:[^\s/@]+@/.test(value)),
    )
    .map(([name]) => name)
    .filter((name) => /^[a-z_]\w*$/i.test(name) && !isTheHosts(name));

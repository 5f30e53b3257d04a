import { ownFiles, savedIn } from '../hook/own-gate.ts';

export const bareUrl = (url: string) => url.trim().replace(/\/+$/, '');

/** The agent that `login` got for this machine, unless the environment names another gate or token. */
export function enrolledAgent({ SECONDKEY_URL: named, SECONDKEY_TOKEN: given } = process.env) {
  const { SECONDKEY_URL: url, SECONDKEY_TOKEN: token } = savedIn(ownFiles.agent());
  const isOverridden = (named && bareUrl(named) !== url) || (given && given !== token);
  return url && token && !isOverridden ? { url, token } : undefined;
}

import { hostname, userInfo } from 'node:os';
import type { Machine } from '@secondkey/protocol';

const asName = (text: string, otherwise: string) =>
  text
    .replace(/[^\w.-]+/g, '-')
    .replace(/^[^a-z\d]+/i, '')
    .slice(0, 64) || otherwise;

function loginName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container's user may have no entry in /etc/passwd.
    return '';
  }
}

export const thisMachine = (): Machine => ({
  host: asName(hostname(), 'machine'),
  user: asName(loginName(), 'developer'),
});

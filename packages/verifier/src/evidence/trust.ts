import { ConfigError, type Env } from '@secondkey/config';
import { type AuditKey, openAnchors, parseVerifierKey, type StoredAnchor } from '../index.ts';

const anchorsAtOnce = 16;

export function auditKeys({ SECONDKEY_AUDIT_KEY: list = '' }: Env): [AuditKey, ...AuditKey[]] {
  const [first, ...more] = list
    .trim()
    .split(/[\s,]+/)
    .map(parseVerifierKey);
  const others = more.filter((key) => key !== undefined);
  if (first && others.length === more.length) return [first, ...others];
  throw new ConfigError(
    "Set SECONDKEY_AUDIT_KEY to the log's public key, which looks like secondkey/NAME+ID+KEY.",
  );
}

/** Witnesses can stand in for anchors that are out of reach, as long as the report says so. */
export function unlessWitnessed(witnesses: unknown) {
  return (error: ConfigError): { unread: string } => {
    if (!witnesses) throw error;
    return { unread: error.message.replace(/^Could not check: c/, 'C') };
  };
}

export async function readAnchors(
  env: Env,
  isWanted = (_name: string) => true,
): Promise<{ anchors: StoredAnchor[]; writeOnce: boolean }> {
  const place = env.SECONDKEY_ANCHORS;
  if (!place) throw new ConfigError('Set SECONDKEY_ANCHORS to the bucket or folder that holds the anchors.');
  try {
    const store = await openAnchors(place, env);
    const listed = (await store.list()).filter(({ name }) => isWanted(name));
    const anchors: StoredAnchor[] = [];
    while (listed.length > 0)
      anchors.push(...(await Promise.all(listed.splice(0, anchorsAtOnce).map((each) => each.read()))));
    return { anchors, writeOnce: store.writeOnce };
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    throw new ConfigError(`Could not check: cannot read the anchors in ${place} (${message || code}).`);
  }
}

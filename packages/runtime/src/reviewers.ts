import { createPublicKey } from 'node:crypto';
import { conform, FileError, parseYaml, type Place, readText } from '@secondkey/config/files';
import { type Passkey, Pin } from '@secondkey/protocol';
import { z } from 'zod';
import { readOnScrape } from './readings.ts';
import type { ServiceContext } from './service.ts';

const fileMiBMax = 4;
const reloadMs = 1000;

const File = z.strictObject({
  version: z.literal(1, 'expected the number 1, the only version of this format'),
  reviewers: z.array(Pin),
});

export const readReviewers = (file: string) => readText(file, "the reviewers' file", fileMiBMax);

/** `file` only names the text in errors. */
export function parseReviewers(text: string, file: string): Pin[] {
  const { value, place } = parseYaml(text, file);
  const { reviewers } = conform(File, value, place);
  const people = new Set<string>();
  const holders = new Map<string, string>();
  for (const [index, { tenant, id, passkeys }] of reviewers.entries()) {
    const at = place.at('reviewers', index);
    const person = `${id.toLowerCase()} in ${tenant}`;
    if (people.has(person)) throw at.at('id').error(`${id} is already listed above`);
    people.add(person);
    for (const [number, passkey] of passkeys.entries()) {
      const key = `${tenant} ${spki(passkey, at.at('passkeys', number, 'publicKey'))}`;
      const holder = holders.get(key) ?? id;
      if (holder !== id)
        throw at
          .at('passkeys', number)
          .error(`is also a passkey of ${holder}, who could then fill two seats`);
      holders.set(key, id);
    }
  }
  return reviewers;
}

function spki({ publicKey }: Passkey, place: Place): string {
  try {
    return createPublicKey({ key: publicKey, format: 'jwk' })
      .export({ type: 'spki', format: 'pem' })
      .toString();
  } catch {
    throw place.error('is not a public key. Write it again with secondkey reviewers pin');
  }
}

/** Follows SECONDKEY_REVIEWERS, keeping the last good version. Gives nothing where that is not set. */
export function watchReviewers(context: ServiceContext): () => readonly Pin[] | undefined {
  const { env, log, metrics, author } = context;
  const file = env.SECONDKEY_REVIEWERS;
  if (!file) return () => undefined;
  let text = readReviewers(file);
  let pins = parseReviewers(text, file);
  let fault: string | undefined;

  readOnScrape(metrics, {
    name: 'secondkey_reviewers_reload_failed',
    help: "1 while the reviewers' file is refused, and the last good one is in force",
    labelNames: ['service'],
    read: () => [{ labels: { service: author.writer }, value: Number(fault !== undefined) }],
  });
  context.every('reload the reviewers', reloadMs, async () => {
    try {
      const read = readReviewers(file);
      if (read !== text) {
        pins = parseReviewers(read, file);
        text = read;
        log.info({ reviewers: pins.length }, 'reviewers in force');
      }
      fault = undefined;
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      if (error.message !== fault) log.error({ file }, `kept the last good reviewers: ${error.message}`);
      fault = error.message;
    }
  });
  return () => pins;
}

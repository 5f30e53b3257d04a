import { ConfigError } from '@secondkey/config';
import {
  type Author,
  canonicalJson,
  kinds,
  peekStatement,
  type ServiceName,
  sha256,
  signRecord,
} from '@secondkey/protocol';
import type { KeySet, ServiceContext } from '@secondkey/runtime';
import { logOrigin, verifierKey } from '@secondkey/verifier';
import { createLog, ownRecord } from './log.ts';

type Context = Pick<ServiceContext, 'author' | 'db' | 'env' | 'keys'>;

/** Every key that a service has had, retired or not. */
export function keysEverOf({ keys, retired }: KeySet, service: ServiceName): string[] {
  const former = retired.filter((entry) => entry.service === service).map(({ key }) => key);
  return [...former, ...(keys[service] ?? [])];
}

/** Has the log introduce each key before it is believed or used, under an audit key that it already knows. */
export async function introduceKeys(context: Context, log = createLog(context.db)): Promise<void> {
  async function introduce(set: KeySet, author: Author): Promise<void> {
    const services = Object.keys(set.keys) as ServiceName[];
    const claims = {
      keys: Object.fromEntries(services.map((service) => [service, keysEverOf(set, service)])),
      retired: set.retired,
    };
    const id = sha256(canonicalJson([author.key.publicKey, claims]));
    const draft = { id, subject: 'keys', tenant: null, at: Date.now(), data: {}, claims };
    await log.append(ownRecord(signRecord(author, kinds.keys, draft)));
  }

  await requireKnownKey(context);
  await introduce(context.keys.current, context.author);
  context.keys.beforeChange(introduce);
}

/** One entry signed by a key that verifiers cannot reach would spoil the log for good. */
async function requireKnownKey({ author, db, env }: Context): Promise<void> {
  const { publicKey } = author.key;
  const asRoot = verifierKey(logOrigin(author.deployment), publicKey);
  if (env.SECONDKEY_AUDIT_KEY?.includes(asRoot)) return;

  const rows = await db.query<{ statement: string }>(
    `SELECT entry::json ->> 'statement' AS statement FROM audit.entries WHERE subject = 'keys' AND starts_with(record, $1)`,
    [`audit ${kinds.keys.type} `],
  );
  const introduced = rows.flatMap(
    ({ statement }) => kinds.keys.claims.safeParse(peekStatement(statement)?.claims).data?.keys.audit ?? [],
  );
  if (introduced.length === 0 || introduced.includes(publicKey)) return;
  throw new ConfigError(
    `The log has not introduced audit.key. Start once with the key before it. If that is lost, add ${asRoot} to SECONDKEY_AUDIT_KEY, here and for every verifier.`,
  );
}

import { isKind, kinds, ServiceName } from '@secondkey/protocol';
import type { AuditKey } from './checkpoint.ts';
import type { Inspected, Signed } from './inspect.ts';

/** The keys that the log has introduced so far, starting from the audit keys that the caller trusts. */
export class Keyring {
  readonly #keys = new Map<string, Set<string>>(ServiceName.options.map((service) => [service, new Set()]));

  constructor(trusted: readonly AuditKey[]) {
    for (const { publicKey } of trusted) this.#keys.get('audit')?.add(publicKey);
  }

  get auditKeys(): string[] {
    return [...(this.#keys.get('audit') ?? [])];
  }

  /** Whether the entry is signed by its writer. If it introduces keys, they count from now on. */
  admit({ statement, key, evaluation }: Inspected): boolean {
    const knows = (signed: Signed) => this.#keys.get(signed.statement.writer)?.has(signed.key);
    if (!knows({ statement, key }) || (evaluation && !knows(evaluation))) return false;
    if (!isKind(statement, kinds.keys)) return true;
    for (const [service, keys] of Object.entries(statement.claims.keys)) {
      for (const introduced of keys) this.#keys.get(service)?.add(introduced);
    }
    return true;
  }
}

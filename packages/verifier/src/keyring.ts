import { isKind, kinds, limits, ServiceName } from '@secondkey/protocol';
import type { AuditKey } from './checkpoint.ts';
import type { Inspected, Signed } from './inspect.ts';

/** A retired key may sign nothing dated after `at`, and nothing of its may be appended after `until`. */
interface Retirement {
  at: number;
  until: number;
}

/** The keys that the log has introduced and retired so far, starting from the audit keys that the caller trusts. */
export class Keyring {
  readonly #keys = new Map<string, Set<string>>(ServiceName.options.map((service) => [service, new Set()]));
  readonly #retired = new Map<string, Retirement>();

  constructor(trusted: readonly AuditKey[]) {
    for (const { publicKey } of trusted) this.#keys.get('audit')?.add(publicKey);
  }

  /** Those that can sign for the log as far as it has come. */
  get auditKeys(): string[] {
    return [...(this.#keys.get('audit') ?? [])].filter((key) => !this.#retired.has(key));
  }

  /** Gives what stands against the entry's signers. If it introduces or retires keys, that counts from now on. */
  admit(entry: Inspected): string | undefined {
    const { statement, key, evaluations = [], time } = entry;
    const signers: Signed[] = [entry, ...evaluations];
    if (signers.some((signed) => !this.#keys.get(signed.statement.writer)?.has(signed.key)))
      return 'it is signed by a key that is not trusted';

    const retirement = this.#retired.get(key);
    const isKeys = isKind(statement, kinds.keys);
    if (
      (retirement && (isKeys || Date.parse(time) > retirement.until)) ||
      signers.some(
        (signed) => Date.parse(signed.statement.time) > (this.#retired.get(signed.key)?.at ?? Infinity),
      )
    )
      return 'it is signed by a key that had been retired';
    if (!isKeys) return undefined;

    for (const [service, keys] of Object.entries(statement.claims.keys)) {
      for (const introduced of keys) this.#keys.get(service)?.add(introduced);
    }
    // What was believed a moment before this entry may be appended a moment after it.
    const soonest = Date.parse(time) + limits.clockSkewMsMax;
    for (const { key: retired, at, until } of statement.claims.retired ?? []) {
      const known = this.#retired.get(retired);
      this.#retired.set(retired, {
        at: Math.min(Date.parse(at), known?.at ?? Infinity),
        until: Math.min(until ? Math.max(Date.parse(until), soonest) : Infinity, known?.until ?? Infinity),
      });
    }
    return undefined;
  }
}

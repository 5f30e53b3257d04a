import { FileError } from '@secondkey/config/files';
import { parsePolicy, type Policy } from '@secondkey/policy-file';
import { Enactment, EvaluationClaims, kinds, type Statement } from '@secondkey/protocol';

const Versioned = EvaluationClaims.pick({ policyVersion: true });
const versionIn = (claims: unknown) => Versioned.safeParse(claims).data?.policyVersion;

/** The policies that were in force, each compiled when it is first needed. */
export class RecordedPolicies {
  readonly #versions = new Map<string, () => Policy | undefined>();
  #lastUse = { version: '', at: -Infinity };
  #hasEnactments = false;

  add(version: string, data: unknown): void {
    const source = kinds.policy.data.safeParse(data).data;
    if (!source) return;
    this.#versions.set(version, () => {
      const policy = compile(source.text, source.lock);
      this.#versions.set(version, () => policy);
      return policy;
    });
  }

  /** Earlier releases logged no enactments, so there a return to an earlier version shows in its verdicts alone. */
  noteUse({ type, subject, time, claims }: Statement): void {
    const enacted = type === kinds.enactment.type ? Enactment.safeParse(claims).data : undefined;
    this.#hasEnactments ||= enacted !== undefined;
    const judgedBy = !this.#hasEnactments && type === kinds.verdict.type && versionIn(claims);
    const version = enacted?.version ?? (type === kinds.policy.type ? subject : judgedBy);
    if (!version) return;
    const at = Date.parse(enacted?.since ?? time);
    if (at >= this.#lastUse.at) this.#lastUse = { version, at };
  }

  /** The one in force at the end of the log. */
  latest(): Policy | undefined {
    return this.get(this.#lastUse.version);
  }

  get(version: string): Policy | undefined {
    return this.#versions.get(version)?.();
  }
}

/** Another release may have taken a file that this one refuses. */
function compile(text: string, lock?: string | null): Policy | undefined {
  try {
    return parsePolicy(text, 'recorded policy', lock);
  } catch (error) {
    if (error instanceof FileError) return undefined;
    throw error;
  }
}

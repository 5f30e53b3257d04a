import { FileError } from '@secondkey/config/files';
import { parsePolicy, type Policy } from '@secondkey/policy-file';
import { kinds } from '@secondkey/protocol';

/** The policies that were in force, each compiled when it is first needed. */
export class RecordedPolicies {
  readonly #versions = new Map<string, () => Policy | undefined>();

  add(version: string, data: unknown): void {
    const source = kinds.policy.data.safeParse(data).data;
    if (!source) return;
    this.#versions.set(version, () => {
      const policy = compile(source.text, source.lock);
      this.#versions.set(version, () => policy);
      return policy;
    });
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

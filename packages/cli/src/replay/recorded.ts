import type { HostName } from '@secondkey/hosts';
import type { PastCall } from '@secondkey/hosts/setup';

export interface Recorded extends PastCall {
  host: HostName;
  session: string;
  workspace: string;
  cwd: string;
  at: number;
  file: string;
  line: number;
}

export interface Recording {
  /** In the order in which they were made. */
  calls: Recorded[];
  /** What could not be read. It quotes nothing. */
  skipped: { file: string; line?: number; cause: string }[];
}

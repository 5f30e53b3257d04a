import type { Program } from '../processes/supervisor.ts';
import type { Download, Tool } from './install.ts';

export interface NativeServer {
  download: Download;
  /** What it needs even when it has been downloaded. */
  runsOn?: Tool;
  /** Sets up `dir` if it is new. Says how to run the server there, and how clients reach it. */
  prepare(
    dir: string,
    downloaded: string,
    signal: AbortSignal,
  ): Promise<{ program: Omit<Program, 'name'>; env: Record<string, string> }>;
}

/** Servers get none of the caller's secrets, and none of its `PG…` or `MINIO_…` settings. */
export function serverEnv(): Record<string, string | undefined> {
  const { PATH, HOME, JAVA_HOME, JAVA_TOOL_OPTIONS } = process.env;
  return {
    PATH,
    HOME,
    JAVA_HOME,
    JAVA_TOOL_OPTIONS,
    LC_ALL: process.platform === 'linux' ? 'C.UTF-8' : 'en_US.UTF-8',
  };
}

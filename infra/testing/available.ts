import { missingPrerequisites } from '../../packages/stack/src/native/servers.ts';

export async function dockerAnswers(): Promise<boolean> {
  const { getContainerRuntimeClient } = await import('testcontainers');
  return getContainerRuntimeClient().then(
    () => true,
    () => false,
  );
}

/** Why tests cannot have servers on this machine, a line each. Empty if they can. */
export async function whyNoServers(): Promise<string[]> {
  const missing = missingPrerequisites();
  if (process.env.SECONDKEY_TEST_SERVERS || missing.length === 0 || (await dockerAnswers())) return [];
  return ['No Docker engine answers.', ...missing];
}

import { expect, test, vi } from 'vitest';
import { obtainServers } from '../testing/servers.ts';

// An engine that answers, but cannot pull one of the images.
const stopped = vi.hoisted(() => []);
vi.mock('../testing/available.ts', () => ({ dockerAnswers: async () => true }));
vi.mock('testcontainers', async (original) => {
  const real = await original();
  class GenericContainer extends real.GenericContainer {
    async start() {
      const { image } = this.imageName;
      if (!/kafka|postgres/.test(image)) throw new Error('pull access denied');
      return { stop: () => stopped.push(image) };
    }
  }
  return { ...real, GenericContainer };
});
vi.mock('../../packages/stack/src/native/servers.ts', () => ({
  startServers: async () => ({ env: { FROM: 'native' }, stop: async () => {} }),
}));

test('if a container does not start, the others stop, the cause is said and native servers are used', async () => {
  vi.stubEnv('SECONDKEY_TEST_SERVERS', '');
  const said = vi.spyOn(console, 'error').mockReturnValue();
  const servers = await obtainServers();
  await servers.stop();
  expect(servers.env).toEqual({ FROM: 'native' });
  expect(said).toHaveBeenCalledWith(expect.stringMatching(/did not start.*pull access denied/));
  expect(stopped).toEqual(['apache/kafka', 'postgres']);
});

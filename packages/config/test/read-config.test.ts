import { expect, test } from 'vitest';
import { z } from 'zod';
import { readConfig } from '../src/index.ts';

const Config = z.object({
  SECONDKEY_PORT: z.coerce.number().default(8700),
  SECONDKEY_URL: z.string().optional(),
});

test.each(['tcp://10.96.0.7:80', 'udp://10.96.0.7:53', 'tcp://[fd00::7]:80'])(
  "Kubernetes' link to a Service, %s, is not taken for a port",
  (link) => {
    const env = { SECONDKEY_PORT: link, SECONDKEY_SERVICE_PORT: '80', SECONDKEY_URL: link };
    expect(readConfig(Config, env)).toEqual({ SECONDKEY_PORT: 8700, SECONDKEY_URL: link });
  },
);

test('any other address in place of a port is refused', () => {
  expect(() => readConfig(Config, { SECONDKEY_PORT: 'http://localhost:80' })).toThrow('SECONDKEY_PORT');
});

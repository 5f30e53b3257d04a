import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadFileVariables, variable } from '../src/variables.ts';
import { deployment } from '../../runtime/test/deployment.ts';

function inFile(content) {
  const path = join(deployment().dir, 'secret');
  writeFileSync(path, content);
  return path;
}

test.each(['s3 cret', 's3 cret\n', '\uFEFFs3 cret\r\n\r\n'])('%j in a file is the secret', (text) => {
  expect(variable({ TOKEN: '', TOKEN_FILE: inFile(text) }, 'TOKEN')).toBe('s3 cret');
});

test.each([
  [() => ({ TOKEN: 'a', TOKEN_FILE: inFile('b') }), 'Both TOKEN and TOKEN_FILE are set'],
  [() => ({ TOKEN_FILE: 'the-secret-itself' }), /^Cannot use the file that TOKEN_FILE names: ENOENT\.$/],
  [() => ({ TOKEN_FILE: inFile('\n') }), 'it is empty'],
  [() => ({ TOKEN_FILE: inFile(Buffer.from('\uFEFFsecret', 'utf16le')) }), 'not UTF-8'],
  [() => ({ TOKEN_FILE: inFile(Buffer.from('secret', 'utf16le')) }), 'not UTF-8'],
])('a bad setting names its cause (%#)', (env, cause) => {
  expect(() => variable(env(), 'TOKEN')).toThrow(cause);
});

test("other programs' _FILE variables are left alone", () => {
  const others = { SSL_CERT_FILE: 'none', AWS_CONFIG_FILE: 'none', AWS_WEB_IDENTITY_TOKEN_FILE: 'none' };
  const env = { ...others, SECONDKEY_TOKEN_FILE: inFile('a'), AWS_SECRET_ACCESS_KEY_FILE: inFile('b') };
  loadFileVariables(env);
  expect(env).toEqual({ ...others, SECONDKEY_TOKEN: 'a', AWS_SECRET_ACCESS_KEY: 'b' });
});

// Witnesses' keys and signatures, written from C2SP tlog-cosignature and not with the code under test.
import { createHash } from 'node:crypto';
import { generateKey, signingKey } from '@secondkey/protocol';

export function makeWitness(name, type = 4) {
  const key = signingKey(generateKey());
  const keyName = `witness.test/${name}`;
  const typed = Buffer.concat([Buffer.of(type), Buffer.from(key.publicKey, 'base64url')]);
  const id = createHash('sha256').update(`${keyName}\n`).update(typed).digest().subarray(0, 4);
  const vkey = `${keyName}+${id.toString('hex')}+${typed.toString('base64')}`;
  return {
    vkey,
    line: `witness ${name} ${vkey}`,
    cosign(text, at) {
      const seconds = Math.floor(at / 1000);
      const stamp = Buffer.alloc(8);
      stamp.writeBigUInt64BE(BigInt(seconds));
      const signature = key.sign(Buffer.from(`cosignature/v1\ntime ${seconds}\n${text}`));
      return `— ${keyName} ${Buffer.concat([id, stamp, signature]).toString('base64')}\n`;
    },
  };
}

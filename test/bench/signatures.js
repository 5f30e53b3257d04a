// Prints how many bare Ed25519 signatures all cores check in a second: `node signatures.js node|sodium`.
import { generateKeyPairSync, sign, verify } from 'node:crypto';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import sodium from 'sodium-native';

const seconds = 3;

if (isMainThread) {
  const workers = Array.from(
    { length: availableParallelism() },
    () => new Worker(import.meta.filename, { workerData: process.argv[2] }),
  );
  const counts = await Promise.all(workers.map((worker) => once(worker, 'message')));
  console.log(String(Math.round(counts.reduce((sum, [count]) => sum + count, 0) / seconds)));
} else {
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  const message = Buffer.alloc(1024);
  const signature = sign(null, message, privateKey);
  const raw = Buffer.from(publicKey.export({ format: 'jwk' }).x, 'base64url');
  const check = {
    node: () => verify(null, message, publicKey, signature),
    sodium: () => sodium.crypto_sign_verify_detached(signature, message, raw),
  }[workerData];
  let count = 0;
  for (const end = performance.now() + seconds * 1000; performance.now() < end; ) count += Number(check());
  parentPort.postMessage(count);
}

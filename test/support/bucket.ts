import { S3Client } from '@aws-sdk/client-s3';
import type { Env } from './cli.ts';

/** A deployment's anchor bucket, with the credentials of the server's administrator. */
export function bucketOf(env: Env): { s3: S3Client; Bucket: string } {
  const s3 = new S3Client({
    endpoint: env.SECONDKEY_S3_ENDPOINT,
    region: env.AWS_REGION,
    forcePathStyle: true,
    credentials: {
      accessKeyId: env.AWS_ACCESS_KEY_ID ?? '',
      secretAccessKey: env.AWS_SECRET_ACCESS_KEY ?? '',
    },
  });
  return { s3, Bucket: new URL(env.SECONDKEY_ANCHORS ?? '').host };
}

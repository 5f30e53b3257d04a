import { ConfigError, type Env } from '@secondkey/config';
import { folderStore } from './folder.ts';
import type { AnchorStore } from './store.ts';

/** `place` is `s3://bucket[/prefix]` or a folder. The S3 client is slow to load, so only a bucket loads it. */
export async function openAnchors(place: string, env: Env): Promise<AnchorStore> {
  if (!/^\w+:\/\//.test(place)) return folderStore(place);
  const [, bucket, path] = /^s3:\/\/([^/]+)\/*(.*?)\/*$/.exec(place) ?? [];
  if (!bucket) throw new ConfigError('Anchors go to s3://bucket[/prefix] or a folder.');
  return (await import('./bucket.ts')).bucketStore(bucket, path ? `${path}/` : '', env);
}

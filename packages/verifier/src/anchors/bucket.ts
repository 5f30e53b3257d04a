import {
  type BucketLocationConstraint,
  CreateBucketCommand,
  GetObjectCommand,
  GetObjectLockConfigurationCommand,
  HeadBucketCommand,
  ListObjectVersionsCommand,
  type ListObjectVersionsOutput,
  type ObjectVersion,
  PutObjectCommand,
  S3Client,
} from '@aws-sdk/client-s3';
import { ConfigError, type Env } from '@secondkey/config';
import { loadConfig, NODE_REGION_CONFIG_FILE_OPTIONS, NODE_REGION_CONFIG_OPTIONS } from '@smithy/core/config';
import { type AnchorStore, anchorName, isAnchorName, noteBytesMax, type StoredAnchor } from './store.ts';

const timeouts = { connectionTimeout: 3000, socketTimeout: 10_000 };

const defaultRegion = 'us-east-1';

/** The SDK's own search, without its last step, which asks the instance metadata service and then gives up. */
function regionOf({ AWS_REGION: region, AWS_PROFILE: profile, SECONDKEY_S3_ENDPOINT: endpoint }: Env) {
  if (region) return region;
  // The default profile's region is meant for AWS, and another server may refuse it.
  if (endpoint && !profile) return defaultRegion;
  return loadConfig(
    { ...NODE_REGION_CONFIG_OPTIONS, default: defaultRegion },
    { ...NODE_REGION_CONFIG_FILE_OPTIONS, profile: profile || undefined },
  );
}

/** `prefix` is empty, or ends in a slash. */
export function bucketStore(Bucket: string, prefix: string, env: Env): AnchorStore {
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = env;
  const sessionToken = env.AWS_SESSION_TOKEN || undefined;
  const endpoint = env.SECONDKEY_S3_ENDPOINT || undefined;
  // The SDK is pinned to a release that supports Node 20.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
  const s3 = new S3Client({
    region: regionOf(env),
    // The bucket need not be in the profile's region.
    followRegionRedirects: true,
    endpoint,
    // Without these, the SDK has its own ways of finding them.
    credentials: accessKeyId && secretAccessKey ? { accessKeyId, secretAccessKey, sessionToken } : undefined,
    forcePathStyle: endpoint !== undefined,
    // MinIO drops a connection after some refusals, and the next request on it would fail.
    requestHandler: { ...timeouts, httpAgent: { keepAlive: false }, httpsAgent: { keepAlive: false } },
  });

  async function check(): Promise<void> {
    const found = await s3.send(new GetObjectLockConfigurationCommand({ Bucket })).catch((error: Error) => {
      if (error.name !== 'ObjectLockConfigurationNotFoundError') throw error;
    });
    if (found?.ObjectLockConfiguration?.ObjectLockEnabled === 'Enabled') return;
    throw new ConfigError(
      `The bucket ${Bucket} has no object lock, so its anchors could be deleted. Use a new bucket.`,
    );
  }

  async function read(
    name: string,
    first: ObjectVersion | undefined,
    hidden: boolean,
  ): Promise<StoredAnchor> {
    if (!first || (first.Size ?? 0) > noteBytesMax) return { name, note: '', hidden, lock: null };
    const object = await s3.send(new GetObjectCommand({ Bucket, Key: name, VersionId: first.VersionId }));
    const { ObjectLockMode: mode, ObjectLockRetainUntilDate: until, Body } = object;
    const lock = mode && until ? { mode, until: until.toISOString() } : null;
    return {
      name,
      note: (await Body?.transformToString()) ?? '',
      hidden,
      lock,
      storedAt: first.LastModified?.toISOString(),
    };
  }

  return {
    writeOnce: true,
    check,

    async create() {
      await s3.send(new HeadBucketCommand({ Bucket })).catch(async (error: Error) => {
        if (error.name !== 'NotFound') throw error;
        const region = await s3.config.region();
        const place =
          region === defaultRegion ? undefined : { LocationConstraint: region as BucketLocationConstraint };
        await s3.send(
          new CreateBucketCommand({
            Bucket,
            ObjectLockEnabledForBucket: true,
            CreateBucketConfiguration: place,
          }),
        );
      });
      await check();
    },

    // A lock keeps a version from being deleted, but not from being covered, so the oldest one counts.
    async list(after) {
      const found = new Map<string, { first?: ObjectVersion; count: number }>();
      let page: ListObjectVersionsOutput = { IsTruncated: true, NextKeyMarker: after };
      while (page.IsTruncated) {
        const markers = { KeyMarker: page.NextKeyMarker, VersionIdMarker: page.NextVersionIdMarker };
        page = await s3.send(new ListObjectVersionsCommand({ Bucket, Prefix: prefix, ...markers }));
        for (const { Key = '' } of page.DeleteMarkers ?? [])
          found.set(Key, { ...found.get(Key), count: Infinity });
        // Versions come newest first.
        for (const first of page.Versions ?? []) {
          const { Key = '' } = first;
          found.set(Key, { first, count: (found.get(Key)?.count ?? 0) + 1 });
        }
      }
      return [...found]
        .filter(([name]) => isAnchorName(name.slice(prefix.length)) && name > (after ?? ''))
        .sort(([one], [other]) => (one < other ? -1 : 1))
        .map(([name, { first, count }]) => ({ name, read: () => read(name, first, count > 1) }));
    },

    async put(checkpoint, note, lockUntil) {
      const name = prefix + anchorName(checkpoint);
      const lock = {
        ObjectLockMode: 'COMPLIANCE',
        ObjectLockRetainUntilDate: lockUntil,
        // AWS locks nothing without a checksum, and the SDK can be configured to leave its own out.
        ChecksumAlgorithm: 'CRC32',
      } as const;
      // The SDK's own retry would otherwise lay a second version on top, which reads as tampering.
      const object = {
        Bucket,
        Key: name,
        Body: note,
        ContentType: 'text/plain; charset=utf-8',
        IfNoneMatch: '*',
      };
      await s3.send(new PutObjectCommand({ ...object, ...lock }));
      return { name, note, hidden: false, lock: { mode: 'COMPLIANCE', until: lockUntil.toISOString() } };
    },
  };
}

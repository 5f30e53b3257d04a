import type { Env } from '@secondkey/config';

export type Variables = Record<string, string>;
export type StackService = 'approval' | 'policy' | 'executor' | 'audit' | 'notifier';

const everyone = [
  'SECONDKEY_DEPLOYMENT',
  'SECONDKEY_KEYS',
  'SECONDKEY_KAFKA_BROKERS',
  'SECONDKEY_TOPIC_PREFIX',
  'SECONDKEY_APPROVAL_URL',
  'SECONDKEY_POLICY_URL',
  'SECONDKEY_AUDIT_URL',
];
const tools = ['SECONDKEY_POLICY', 'SHOP_URL', 'SHOP_TOKEN'];

const needs: Record<StackService, readonly string[]> = {
  approval: [
    ...everyone,
    'SECONDKEY_EXECUTOR_URL',
    'SECONDKEY_APPROVAL_DATABASE_URL',
    'SECONDKEY_ADMIN_TOKEN_HASH',
  ],
  policy: [...everyone, ...tools],
  executor: [...everyone, ...tools, 'SECONDKEY_EXECUTOR_DATABASE_URL'],
  notifier: [...everyone, 'SECONDKEY_NOTIFIER', 'SECONDKEY_NOTIFIER_DATABASE_URL'],
  audit: [
    ...everyone,
    'SECONDKEY_AUDIT_DATABASE_URL',
    'SECONDKEY_ANCHORS',
    'SECONDKEY_S3_ENDPOINT',
    'AWS_ACCESS_KEY_ID',
    'AWS_SECRET_ACCESS_KEY',
    'AWS_REGION',
  ],
};

/** The caller's variables under the stack's. Its own AWS session or profile would override MinIO's keys. */
export function stackEnv(caller: Env, stack: Variables): Env {
  return { ...caller, AWS_SESSION_TOKEN: undefined, AWS_PROFILE: undefined, ...stack };
}

/** Of the stack's variables a service gets only those it needs, even if the caller has exported them all. */
export function serviceEnv(service: StackService, caller: Env, stack: Variables): Variables {
  return Object.fromEntries(
    Object.entries(stackEnv(caller, stack)).flatMap(([name, value]) =>
      value === undefined || (name in stack && !needs[service].includes(name)) ? [] : [[name, value]],
    ),
  );
}

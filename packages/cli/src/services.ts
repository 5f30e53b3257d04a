import type { Service } from '@secondkey/runtime';

/** A process loads only the services that it runs. */
const loaders = {
  approval: async () => (await import('@secondkey/approval')).approval,
  policy: async () => (await import('@secondkey/policy')).policy,
  executor: async () => (await import('@secondkey/executor')).executor,
  audit: async () => (await import('@secondkey/audit')).audit,
  notifier: async () => (await import('@secondkey/notifier')).notifier,
};

export type Runnable = keyof typeof loaders;

export const serviceNames = Object.keys(loaders) as Runnable[];

/** The notifier is optional, and runs where it has a file. */
const configured = () => serviceNames.filter((name) => name !== 'notifier' || process.env.SECONDKEY_NOTIFIER);

export function loadServices(names: readonly Runnable[] = configured()): Promise<Service[]> {
  return Promise.all(names.map((name) => loaders[name]()));
}

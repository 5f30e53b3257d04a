import type { Service } from '@secondkey/runtime';

/** A process loads only the services that it runs. */
const loaders = {
  approval: async () => (await import('@secondkey/approval')).approval,
  policy: async () => (await import('@secondkey/policy')).policy,
  executor: async () => (await import('@secondkey/executor')).executor,
  audit: async () => (await import('@secondkey/audit')).audit,
};

export type Runnable = keyof typeof loaders;

export const serviceNames = Object.keys(loaders) as Runnable[];

export function loadServices(names: readonly Runnable[] = serviceNames): Promise<Service[]> {
  return Promise.all(names.map((name) => loaders[name]()));
}

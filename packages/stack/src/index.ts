// Kafka, Postgres, MinIO and the services as supervised processes on one machine.
export { type StackService, serviceEnv, stackEnv, type Variables } from './environments.ts';
export { superviseServers } from './native/servers.ts';
export { answersOk, freePort, loopback, requireFree } from './processes/ports.ts';
export { run } from './processes/run.ts';
export { type Program, type Supervisor, supervise } from './processes/supervisor.ts';
export { notifierSettings, roleUrls, type Settings, stackSettings, urlOf } from './settings.ts';

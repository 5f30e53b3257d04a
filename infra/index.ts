export { startServers } from './native/servers.ts';

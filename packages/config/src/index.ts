export { readConfig } from './read-config.ts';
export { ConfigError, type Env, variable } from './variables.ts';

// Nearly every test loads this, so bucket.ts and passkeys.ts, whose libraries load slowly, are left out.
export * from './cli.ts';
export * from './client.ts';
export * from './database.ts';
export * from './gate.ts';
export * from './kafka.ts';
export * from './log.ts';
export * from './names.ts';
export * from './policy.ts';
export * from './shop.ts';
export * from './until.ts';
export * from './wire.ts';

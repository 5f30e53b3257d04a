export * from './admins.ts';
export * from './demand.ts';
export * from './emergencies.ts';
export * from './halts.ts';
export * from './limits.ts';
export * from './precedents.ts';
export * from './seats.ts';
export * from './standing.ts';

export * from './admins.ts';
export * from './emergencies.ts';
export * from './grant.ts';
export * from './limits.ts';
export * from './marks.ts';
export * from './precedents.ts';
export * from './remembered.ts';
export * from './seats.ts';

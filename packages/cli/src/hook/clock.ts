// Stands in for the global in the hook's build. Node's own loads ten modules, and the hook wants only the time.
export const performance = { now: () => process.uptime() * 1000 };

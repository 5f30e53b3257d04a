export { analyseCommand } from './analyse.ts';
export { accessPart, asGitGrep, asRipgrep, pathAt, searchPart, unknownPart } from './files.ts';
export { lookFor } from './look.ts';
export { type Access, accesses, followLinks, Part } from './part.ts';
export { patchParts } from './patch.ts';
export { Path, type Site, siteOf } from './path.ts';
export { ProgramTable, type Programs } from './programs/format.ts';
export { builtInTable, programsWith } from './programs/index.ts';
export { finishWithin } from './time-limit.ts';

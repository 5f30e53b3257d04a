export { readDescription } from './description.ts';
export { type Imported, importPolicy } from './import.ts';

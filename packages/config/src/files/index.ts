export { conform } from './conform.ts';
export { FileError, mapAll, type Path, type Place, placeIn, throwAll } from './place.ts';
export { didYouMean } from './suggest.ts';
export { readText } from './text.ts';
export { parseYaml } from './yaml.ts';

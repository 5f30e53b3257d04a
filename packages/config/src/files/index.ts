export { conform } from './conform.ts';
export { FileError, mapAll, mapInSteps, type Path, type Place, placeIn, throwAll } from './place.ts';
export { atOnce, inTurns, type Steps } from './steps.ts';
export { didYouMean } from './suggest.ts';
export { readText } from './text.ts';
export { parseYaml, parseYamlInSteps } from './yaml.ts';

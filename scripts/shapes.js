/**
 * Node 20 gives each object that `{ ...a, b }` makes a hidden class of its own. That is several times slower to build,
 * and slows all that reads it. After a first spread of nothing, they share one. Only a literal can have a comma after
 * its spread, so no pattern matches.
 */
export const withSharedShapes = (code) => code.replace(/\{\s+(?=\.\.\.[\w.]+,)/g, '$&...null, ');

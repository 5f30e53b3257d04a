// The protocol's index needs Node. These modules of it do not.
export { asciiJson, canonicalJson, isJsonObject, parseJson } from '../../../protocol/src/json.ts';
export { limits } from '../../../protocol/src/limits.ts';
export {
  decisionOf,
  type Outcomes,
  spotCheckCause,
  standingOf,
  statusLabels,
} from '../../../protocol/src/progress.ts';
export { shorten, showHidden } from '../../../protocol/src/text.ts';
export { isOwner, ownerRole, rolesOn, rolesToStandIn } from '../../../authority/src/owners.ts';

// What a plugin needs to show a chat's work.
export { PATCH_BYTES, patchIn } from '../checkpoint/keeper/patch.ts'
export * from './contract.ts'
export { patchShape, shownPatch } from './shown.ts'
export { reveal, revealName, shownChange } from '../cards/reveal.ts'
export { finish } from '../workspace/spawner.ts'
export { fromBytes, toBytes } from '../project/operator.ts'

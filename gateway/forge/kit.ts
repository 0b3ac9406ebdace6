// What drivers have in common.
export * from './repos-api.ts'
export * from './translate.ts'

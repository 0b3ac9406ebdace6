// Lenient readers for what an agent sends: a field of the wrong type counts as absent.
import type { Params } from './contract.ts'

export function isObject(value: unknown): value is Params {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export function asObject(value: unknown): Params {
  return isObject(value) ? value : {}
}

export function asObjects(value: unknown): Params[] {
  return Array.isArray(value) ? value.filter(isObject) : []
}

export function asText(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined
}

export function asNumber(value: unknown): number | undefined {
  return typeof value === 'number' ? value : undefined
}

const MAX_DEPTH = 100

export function isTooDeep(value: unknown, room = MAX_DEPTH): boolean {
  if (typeof value !== 'object' || !value) return false
  return room === 0 || Object.values(value).some((each) => isTooDeep(each, room - 1))
}

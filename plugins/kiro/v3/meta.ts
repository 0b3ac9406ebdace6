import { asObject, type NoticeLevel, type Params, type Update } from '../../../gateway/api.ts'

/** The v3 engine keeps whatever ACP has no field for under `_meta.kiro`. */
export function metaOf(holder: unknown): Params {
  return asObject(asObject(asObject(holder)._meta).kiro)
}

export function withMeta(holder: Params, kiro: Params): Params {
  return { ...holder, _meta: { kiro: { ...metaOf(holder), ...kiro } } }
}

export function notice(level: NoticeLevel, text: string): Update {
  return { type: 'notice', level, text }
}

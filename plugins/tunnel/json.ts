import { asObject, type Params } from '../../gateway/api.ts'

/** Nothing if the text is not JSON, as a program's last words often are not. */
export function parseObject(text: string): Params | undefined {
  try {
    return asObject(JSON.parse(text))
  } catch {
    return undefined
  }
}

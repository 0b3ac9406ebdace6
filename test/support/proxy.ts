import { onTestFinished } from 'vitest'
import { startProxy as start } from '../stand-ins/proxy.js'
import { scratch } from './gateway.ts'

export async function startProxy(routes) {
  const proxy = await start(scratch(), routes)
  onTestFinished(proxy.stop)
  return proxy
}

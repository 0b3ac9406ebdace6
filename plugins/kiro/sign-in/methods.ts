// The flags of `kiro-cli login` for each way of signing in.
import { Refusal } from '../../../gateway/api.ts'

export const BUILDER_ID = ['--license', 'free']

export function identityCenter(startUrl = '', typedRegion = ''): string[] {
  const url = URL.parse(startUrl.includes('://') ? startUrl : `https://${startUrl}`)
  if (url?.protocol !== 'https:' || url.username || !/^[\w-]+(\.[\w-]+)+$/.test(url.hostname)) {
    throw new Refusal('invalid', 'A start URL looks like https://<name>.awsapps.com/start.')
  }
  const region = typedRegion.toLowerCase()
  if (!/^[a-z]{2,4}(-[a-z]+){1,2}-\d{1,2}$/.test(region)) {
    throw new Refusal('invalid', 'A region looks like us-east-1.')
  }
  // An address copied from the browser ends in the portal's own route.
  const start = url.origin + url.pathname.replace(/\/$/, '')
  return ['--license', 'pro', '--identity-provider', start, '--region', region]
}

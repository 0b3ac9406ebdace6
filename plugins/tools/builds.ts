// The release of mise that is fetched where there is none.
import type { Build } from '../../gateway/api.ts'

const VERSION = 'v2026.11.8'
const CHECKSUMS: Record<string, string | undefined> = {
  'linux-x64': 'd2d5a46f507bba772686e2c8f2316b3a4439dac49a37a30db5c0e7bb077c5431',
  'linux-arm64': 'b36da3c4892380325d44dee3678ba618de191254d8a4aed8011ee66b28a6cbd7',
  'macos-x64': '355729a12f3d3b23059ad372855a82f5c8720d1d3fb63dbe5068bc9b4952201c',
  'macos-arm64': '7a7f9342559cc4ca670054337ecf497e69d832a05f66e531628381dc92b88f48',
}

export function miseBuild(downloadUrl: string): Build | undefined {
  const system = `${process.platform.replace('darwin', 'macos')}-${process.arch}`
  const sha256 = CHECKSUMS[system]
  const url = `${downloadUrl.replace(/\/$/, '')}/${VERSION}/mise-${VERSION}-${system}.tar.gz`
  return sha256 ? { url, sha256, path: 'mise/bin/mise' } : undefined
}

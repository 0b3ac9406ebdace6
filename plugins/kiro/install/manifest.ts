import { z } from 'zod'

const manifestSchema = z.object({
  version: z.string().regex(/^\d[\w.+-]{0,40}$/),
  packages: z.array(z.looseObject({ download: z.string().optional() })),
})
const packageSchema = z.object({ download: z.string(), sha256: z.hash('sha256') })

/** The oldest glibc that each gnu build runs on. */
const BUILDS = new Map([
  ['x64', { name: 'x86_64', glibc: '2.34' }],
  ['arm64', { name: 'aarch64', glibc: '2.39' }],
])

export interface Release {
  version: string
  /** Relative to the download address. */
  path: string
  sha256: string
}

export interface System {
  platform: string
  arch: string
  glibc?: string
}

export function pickRelease(text: string, system: System = thisSystem()): Release {
  const { version, packages } = parse(manifestSchema, () => JSON.parse(text))
  const [found] = archivesFor(system).flatMap((name) =>
    packages.filter(({ download }) => download?.split('/').at(-1) === name),
  )
  if (!found) {
    throw new Error(`Kiro ${version} has no build for ${system.platform} on ${system.arch}.`)
  }
  const { download, sha256 } = parse(packageSchema, () => found)
  return { version, path: download, sha256: sha256.toLowerCase() }
}

function parse<Shape>(schema: z.ZodType<Shape>, read: () => unknown): Shape {
  try {
    return schema.parse(read())
  } catch {
    throw new Error(
      'What came is not Kiro’s manifest. Check POSTERN_KIRO_DOWNLOAD_URL and the proxy.',
    )
  }
}

/** The best first. */
function archivesFor({ platform, arch, glibc = '0' }: System): string[] {
  if (platform === 'darwin') return ['kirocli-universal-darwin.tar.gz']
  const build = BUILDS.get(arch)
  if (platform !== 'linux' || !build) return []
  const runsGnu = glibc.localeCompare(build.glibc, 'en', { numeric: true }) >= 0
  return (runsGnu ? ['', '-musl'] : ['-musl']).map(
    (libc) => `kirocli-${build.name}-linux${libc}.tar.gz`,
  )
}

function thisSystem(): System {
  // Otherwise the report looks up the name of every open socket's peer.
  Object.assign(process.report, { excludeNetwork: true })
  const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } }
  return { platform: process.platform, arch: process.arch, glibc: header.glibcVersionRuntime }
}

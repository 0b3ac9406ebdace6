// The releases that are fetched where a program is not on PATH. The Dockerfile pins the same cloudflared.
import type { Build } from '../../gateway/api.ts'

type Builds = Record<string, Build | undefined>

const CLOUDFLARED = 'https://github.com/cloudflare/cloudflared/releases/download/2026.11.1'

export const cloudflaredBuilds: Builds = {
  'linux-x64': {
    url: `${CLOUDFLARED}/cloudflared-linux-amd64`,
    sha256: '97bb3b02d23a5980fc9c15a1a270e692da1923f103f920d5b16d4931d5ab55e7',
  },
  'linux-arm64': {
    url: `${CLOUDFLARED}/cloudflared-linux-arm64`,
    sha256: 'b155cec3e48e489cfb8e5c602769fb8c771083018d8881d68b4d18a791567c5a',
  },
  'darwin-x64': {
    url: `${CLOUDFLARED}/cloudflared-darwin-amd64.tgz`,
    sha256: '5e0403b188dfee71fbd9b995e7dc9910d61b661c52371935ab6475d41185632f',
  },
  'darwin-arm64': {
    url: `${CLOUDFLARED}/cloudflared-darwin-arm64.tgz`,
    sha256: '02fe4bcf08f2c09699cff30658228a739a0c47fb75f3653d1b8772a27ade4462',
  },
}

export const ngrokBuilds: Builds = {
  'linux-x64': {
    url: 'https://bin.ngrok.com/a/2u8ZAPuZnnL/ngrok-v3-3.39.13-linux-amd64',
    sha256: '4399384bf4d6a5ad65136770a931536db9e97911f52686e3419dc434a74df75f',
  },
  'linux-arm64': {
    url: 'https://bin.ngrok.com/a/gNfeve1VDdJ/ngrok-v3-3.39.13-linux-arm64',
    sha256: 'b9512bdbecfc149510f5f0bcd18d7a06d033d7e2a371f76b37cd55b44f03e5b5',
  },
  'darwin-arm64': {
    url: 'https://bin.ngrok.com/a/aRfC2Kft1Jc/ngrok-v3-3.39.13-darwin-arm64',
    sha256: '686c32f1d6aff864eb2f221dedc97302d7b1cf863c6b71e57eb8010d65284321',
  },
}

export const SYSTEM = `${process.platform}-${process.arch}`

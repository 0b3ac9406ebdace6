import type { Plugin } from '../gateway/api.ts'
import agents from './agents/index.ts'
import demo from './demo/index.ts'
import files from './files/index.ts'
import kiro from './kiro/index.ts'
import previews from './previews/index.ts'
import push from './push/index.ts'
import sandbox from './sandbox/index.ts'
import slack from './slack/index.ts'
import telegram from './telegram/index.ts'
import tunnel from './tunnel/index.ts'
import voice from './voice/index.ts'
import web from './web/index.ts'

/** The first agent that is added is the default. */
export const bundled: Plugin[] = [
  kiro,
  agents,
  demo,
  telegram,
  slack,
  web,
  push,
  tunnel,
  sandbox,
  files,
  voice,
  previews,
]

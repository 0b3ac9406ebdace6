import type { Plugin } from '../gateway/api.ts'
import agents from './agents/index.ts'
import demo from './demo/index.ts'
import files from './files/index.ts'
import git from './git/index.ts'
import gitea from './gitea/index.ts'
import github from './github/index.ts'
import gitlab from './gitlab/index.ts'
import kiro from './kiro/index.ts'
import metrics from './metrics/index.ts'
import previews from './previews/index.ts'
import pulls from './pulls/index.ts'
import push from './push/index.ts'
import review from './review/index.ts'
import sandbox from './sandbox/index.ts'
import schedules from './schedules/index.ts'
import slack from './slack/index.ts'
import telegram from './telegram/index.ts'
import terminal from './terminal/index.ts'
import tools from './tools/index.ts'
import tunnel from './tunnel/index.ts'
import voice from './voice/index.ts'
import web from './web/index.ts'
import widgets from './widgets/index.ts'
import worker from './worker/index.ts'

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
  review,
  git,
  github,
  gitlab,
  gitea,
  pulls,
  terminal,
  widgets,
  voice,
  previews,
  schedules,
  tools,
  worker,
  metrics,
]

import { finish, Refusal, reveal, shell, type Workspace } from '../../gateway/api.ts'

const READ_MS = 15_000
const CHANGE_MS = 10 * 60_000

// All of it runs confined. Even so, a press of a button should not run a hook that an agent wrote.
const SETTINGS = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'core.bigFileThreshold=16m',
  'commit.gpgSign=false',
  'log.showSignature=false',
  'diff.autoRefreshIndex=false',
  'diff.suppressBlankEmpty=false',
  'maintenance.auto=false',
  'rerere.enabled=false',
  'submodule.recurse=false',
  'color.ui=false',
  'advice.detachedHead=false',
]
const ENV = {
  // Or git would look for a repository in the folders above.
  GIT_DIR: '.git',
  GIT_WORK_TREE: '.',
  GIT_LITERAL_PATHSPECS: '1',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_EDITOR: 'true',
  GIT_TERMINAL_PROMPT: '0',
}
// An argument cannot hold every byte of a name, so `read_path` takes one from the input's first line.
const PRELUDE = `git() { command git ${SETTINGS.map((each) => `-c ${each}`).join(' ')} "$@"; }
  refuse() { printf '%s\\n' "$1" >&2; exit 1; }
  read_path() { read -r path; path=$(printf "$path/"); path=\${path%/}; }
  identify() {
    git var GIT_COMMITTER_IDENT >/dev/null 2>&1 ||
      export GIT_AUTHOR_NAME=Postern GIT_COMMITTER_NAME=Postern EMAIL=postern@localhost
  }
  [ -e .git ] || refuse 'The workspace has lost its .git folder.'
`

interface Run {
  args?: string[]
  /** For `read_path`. */
  path?: string
  input?: string
}

/** The repository at a workspace's top. Paths, input and output are bytes, held as latin1. */
export class Repository {
  constructor(private readonly workspace: Workspace) {}

  read(script: string, run: Run = {}): Promise<string> {
    return this.run(script, run, READ_MS)
  }

  change(script: string, run: Run = {}): Promise<string> {
    return this.run(script, run, CHANGE_MS)
  }

  private async run(
    script: string,
    { args = [], path, input = '' }: Run,
    timeoutMs: number,
  ): Promise<string> {
    const child = await this.workspace.spawn({ ...shell(PRELUDE + script, ...args), env: ENV })
    const first = path === undefined ? '' : `${path.replace(/[^]/g, inOctal)}\n`
    const bytes = Buffer.from(first + input, 'latin1')
    const { code, stdout, stderr } = await finish(child, { input: bytes, timeoutMs }, 'latin1')
    if (code === 0) return stdout
    throw new Refusal('conflict', wordsIn(stderr) || 'Git failed, and did not say why.')
  }
}

function inOctal(byte: string): string {
  return `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`
}

function wordsIn(stderr: string): string {
  return reveal(stderr.replace(/^hint:.*\n?|^(fatal|error): /gm, '').trim())
}

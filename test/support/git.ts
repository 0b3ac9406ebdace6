import { execFileSync } from 'node:child_process'
import { scratch } from './gateway.ts'

export function git(folder, ...args) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null' }
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com']
  return execFileSync('git', [...identity, ...args], { cwd: folder, env, stdio: 'pipe' }).toString()
}

/** A repository with these files in one commit. */
export function repository(files, folder = scratch(files)) {
  git(folder, 'init', '-b', 'main')
  git(folder, 'add', '-A')
  git(folder, 'commit', '-m', 'First')
  return folder
}

import type { LanguageServer } from '../../gateway/api.ts'

export interface Offer extends LanguageServer {
  label: string
  /** What mise installs. */
  tool: string
  /** A runtime that is installed first, unless its command is on PATH. */
  needs?: { tool: string; command: string }
}

export const offers: Offer[] = [
  {
    language: 'typescript',
    label: 'TypeScript and JavaScript',
    // It brings its own TypeScript, so it runs nothing from a project's node_modules.
    tool: 'npm:@vtsls/language-server',
    command: 'vtsls',
    args: ['--stdio'],
    extensions: ['ts', 'tsx', 'mts', 'cts', 'js', 'jsx', 'mjs', 'cjs'],
    markers: ['package.json', 'tsconfig.json'],
  },
  {
    language: 'python',
    label: 'Python',
    tool: 'npm:pyright',
    command: 'pyright-langserver',
    args: ['--stdio'],
    extensions: ['py', 'pyi'],
    markers: ['pyproject.toml', 'setup.py', 'requirements.txt'],
  },
  {
    language: 'go',
    label: 'Go',
    tool: 'go:golang.org/x/tools/gopls',
    needs: { tool: 'go', command: 'go' },
    command: 'gopls',
    args: [],
    extensions: ['go'],
    markers: ['go.mod'],
  },
  {
    language: 'rust',
    label: 'Rust',
    tool: 'rust-analyzer',
    needs: { tool: 'rust', command: 'cargo' },
    command: 'rust-analyzer',
    args: [],
    extensions: ['rs'],
    markers: ['Cargo.toml'],
    // Each of these would run the project's code.
    options: {
      cargo: { buildScripts: { enable: false } },
      procMacro: { enable: false },
      checkOnSave: false,
    },
  },
  {
    language: 'cpp',
    label: 'C and C++',
    tool: 'github:clangd/clangd',
    command: 'clangd',
    args: [],
    extensions: ['c', 'h', 'cc', 'cpp', 'cxx', 'hpp'],
    markers: ['compile_commands.json', 'CMakeLists.txt', 'Makefile'],
  },
]

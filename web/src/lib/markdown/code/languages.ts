/** The grammars that are built in, each with the other names that a block may give it. */
const NAMES = {
  c: 'h',
  cpp: 'c++ cc cxx hpp',
  csharp: 'c# cs',
  css: '',
  dart: '',
  diff: 'patch',
  docker: 'dockerfile',
  go: 'golang',
  hcl: 'terraform tf',
  html: 'svelte vue',
  ini: 'env dotenv properties',
  java: '',
  javascript: 'js jsx mjs cjs',
  jsonc: 'json json5 jsonl',
  kotlin: 'kt kts',
  lua: '',
  make: 'makefile',
  markdown: 'md',
  php: '',
  powershell: 'ps1 pwsh',
  python: 'py',
  ruby: 'rb',
  rust: 'rs',
  scss: '',
  shellscript: 'sh bash zsh shell',
  sql: '',
  swift: '',
  toml: '',
  tsx: '',
  typescript: 'ts mts',
  xml: 'svg',
  yaml: 'yml',
}

export type Grammar = keyof typeof NAMES

const GRAMMARS = new Map(
  Object.entries(NAMES).flatMap(([grammar, others]) =>
    `${grammar} ${others}`
      .trim()
      .split(' ')
      .map((name) => [name, grammar as Grammar]),
  ),
)

export function grammarOf(language: string): Grammar | undefined {
  return GRAMMARS.get(language.toLowerCase())
}

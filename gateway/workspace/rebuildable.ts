/** The names of folders that a package manager, a test run or a build makes again. */
export const REBUILDABLE = new Set(
  `node_modules .venv venv __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox target dist build
   .gradle .next .nuxt .svelte-kit .turbo .parcel-cache`.split(/\s+/),
)

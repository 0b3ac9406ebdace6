// Only for .svelte files, which oxlint cannot read.
import svelte from 'eslint-plugin-svelte'
import { defineConfig } from 'eslint/config'
import typescript from 'typescript-eslint'

export default defineConfig(
  { ignores: ['**/*.{js,cjs,mjs,ts}', '**/.svelte-kit', 'dist'] },
  {
    files: ['**/*.svelte'],
    extends: [typescript.configs.recommended, svelte.configs.recommended],
    languageOptions: {
      parserOptions: {
        parser: typescript.parser,
        projectService: true,
        extraFileExtensions: ['.svelte'],
      },
    },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-non-null-assertion': 'error',
      // The app is always served from the root, so its paths need no base.
      'svelte/no-navigation-without-resolve': 'off',
    },
  },
)

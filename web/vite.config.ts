import adapter from '@sveltejs/adapter-static'
import { sveltekit } from '@sveltejs/kit/vite'
import { defineConfig } from 'vite'
import { firstVisit } from './first-visit.ts'
import { shellFiles } from './shell-files.ts'

/** The inline style of the element through which SvelteKit announces a new page. */
const ANNOUNCER = 'sha256-S8qMpvofolR8Mpjy4kQvEm7m1q8clzU4dfDH0AmvZjo='

/** That of bits-ui's wrappers, which is `display: contents`. */
const WRAPPER = 'sha256-iaOezIDcQIoxCULa6FBKKuLUu09R7kG+Mlu+JVfU3Rw='

export default defineConfig({
  build: {
    // The policy below allows no data: address, so nothing may be inlined as one.
    assetsInlineLimit: 0,
  },
  // Lets a worker load each grammar and kind of diagram on first use.
  worker: { format: 'es' },
  plugins: [
    firstVisit(),
    shellFiles(),
    sveltekit({
      adapter: adapter({ pages: '../dist/web', fallback: 'index.html', precompress: true }),
      compilerOptions: { runes: true },
      // Which `firstVisit` splits again.
      output: { bundleStrategy: 'single' },
      // The root layout does it, once the first page is up.
      serviceWorker: { register: false },
      csp: {
        mode: 'hash',
        directives: {
          'default-src': ['none'],
          'script-src': ['self'],
          'style-src': ['self'],
          'style-src-attr': ['unsafe-hashes', ANNOUNCER, WRAPPER],
          'img-src': ['self'],
          'font-src': ['self'],
          'connect-src': ['self'],
          'frame-src': ['self'],
          'worker-src': ['self'],
          'manifest-src': ['self'],
          'base-uri': ['none'],
          'form-action': ['none'],
        },
      },
    }),
  ],
})

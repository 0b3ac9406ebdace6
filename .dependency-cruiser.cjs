/** Imports run one way. */
module.exports = {
  forbidden: [
    { name: 'no-cycles', from: {}, to: { circular: true } },
    {
      name: 'plugins-use-only-the-api',
      from: { path: '^plugins/' },
      to: { path: '^(gateway|policy|web|bin)/', pathNot: '^gateway/api\\.ts$' },
    },
    {
      name: 'no-plugin-imports-another',
      from: { path: '^plugins/([^/]+)/' },
      to: { path: '^plugins/', pathNot: '^plugins/$1/' },
    },
    {
      name: 'the-gateway-knows-no-plugin',
      from: { path: '^gateway/' },
      to: { path: '^(plugins|web|bin)/' },
    },
    {
      name: 'policy-stands-alone',
      from: { path: '^policy/' },
      to: { path: '^(gateway|plugins|web|bin)/' },
    },
    {
      name: 'web-takes-only-types-and-the-transcript',
      from: { path: '^web/' },
      to: {
        path: '^(gateway|policy)/',
        pathNot:
          '^(gateway/cards/reveal|gateway/chat/(events|transcript)|gateway/forge/things|policy/within|(gateway/(access|setup|guard|budget)|policy)/contract)\\.ts$',
      },
    },
    {
      name: 'web-takes-only-types-from-plugins',
      from: { path: '^web/' },
      to: { path: '^plugins/', dependencyTypesNot: ['type-only'] },
    },
    { name: 'source-imports-no-test', from: { pathNot: '^test/' }, to: { path: '^test/' } },
  ].map((rule) => ({ ...rule, severity: 'error' })),
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '\\.svelte-kit' },
    tsPreCompilationDeps: true,
  },
}

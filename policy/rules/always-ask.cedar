// What asks at every level of trust. No "Always" lets these through.

@id("secrets")
@ask
@reason("It may hold secrets.")
forbid (principal, action in [Action::"read", Action::"write"], resource)
when {
  context.name like "*.env" || context.name like ".env.*" ||
  context.name like ".env-*" || context.name like ".env_*" || context.name like ".envrc.*" ||
  context.name like "*.p8" || context.name like "*.ppk" ||
  context.name like "*.pem" || context.name like "*.key" ||
  context.name like "*.p12" || context.name like "*.pfx" ||
  context.name like "*.jks" || context.name like "*.keystore" ||
  context.name like "*.tfstate" || context.name like "*.tfstate.backup" ||
  context.name like "id_rsa*" || context.name like "id_dsa*" ||
  context.name like "id_ecdsa*" || context.name like "id_ed25519*" ||
  [
    ".env~", ".envrc", ".dev.vars", ".netrc", ".pgpass", ".pypirc", ".git-credentials",
    ".htpasswd", "credentials.json", "secrets.json", "secrets.yaml", "secrets.yml", "secrets.toml"
  ].contains(context.name) ||
  context.parts.containsAny([".ssh", ".aws", ".gnupg", ".kube"]) ||
  // Many projects commit one with no token in it, and every search of them would ask.
  (context.name == ".npmrc" && !(context.inside && context.swept))
}
unless {
  context.name like "*.example" || context.name like "*.sample" ||
  context.name like "*.template" || context.name like "*.pub" ||
  // Installed packages are public, and full of test keys.
  (context.inside && context.parts.containsAny(["node_modules", "site-packages"]))
};

@id("sign-ins")
@ask
@reason("It may hold a sign-in or a key.")
forbid (principal, action in [Action::"read", Action::"write"], resource)
when {
  !context.inside && (
    context.parts.containsAny(["kiro-cli", ".docker", "gcloud", ".azure"]) ||
    context.path like "*/.config/gh/*" || context.path like "*/sign-ins/*" ||
    context.path like "*/.postern/config.json" || context.path like "*/.postern/data/*" ||
    (context.path like "/proc/*" && context.parts.containsAny(["environ", "mem", "cwd", "root"]))
  )
};

@id("git-folder")
@ask
@reason("Git runs the programs that its own files name.")
forbid (principal, action == Action::"write", resource)
when { context.parts.contains(".git") };

@id("kiro-folder")
@ask
@reason("The agent takes its instructions and settings from there.")
forbid (principal, action == Action::"write", resource)
when { context.parts.contains(".kiro") }
unless { context.path like ".kiro/specs/*" };

@id("start-up-files")
@ask
@reason("It can change what later commands run.")
forbid (principal, action == Action::"write", resource)
when {
  !context.inside && (
    [
      ".gitconfig", ".profile", ".bashrc", ".bash_profile", ".bash_login",
      ".zshenv", ".zshrc", ".zprofile"
    ].contains(context.name) ||
    context.path like "*/.config/git/*"
  )
};

@id("unknown-tools")
@ask
@reason("Postern cannot tell what this tool does.")
forbid (principal, action == Action::"other", resource)
unless { context.name == "subagent" };

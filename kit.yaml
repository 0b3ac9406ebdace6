# syntax=docker/sandbox-kit:3
schemaVersion: '3'
kind: workload
displayName: Postern
description: Steer Kiro's coding agent from Telegram, Slack or a browser, and approve its actions on cards.
version: 0.1.0
dockerfile: Dockerfile

capabilities:
  - type: com.docker.sandbox/sbx@1

  - type: com.docker.sandbox/long-running@1
    description: Chats go on after the terminal has left.

  - type: com.docker.sandbox/port@1
    description: The web app and the HTTP API.
    config:
      name: web
      container: 8080

  # sbx refuses to reuse a volume whose size has changed, so this stays as it is.
  - type: com.docker.sandbox/volume@1
    description: Chats, workspaces, settings, Kiro and its sign-in.
    config:
      path: /var/lib/postern
      size: 30g

  - type: com.docker.sandbox/git-identity@1
    optional: true
    description: Commits in workspaces carry your name.

  # Nothing is fetched at install. Package registries are left to the sandbox's preset.
  - type: com.docker.sandbox/network-policy@1
    config:
      runtime:
        allow:
          - api.telegram.org:443
          # Slack's API, files and sockets
          - slack.com:443
          - files.slack.com:443
          - wss-primary.slack.com:443
          - wss-backup.slack.com:443
          # Web push
          - fcm.googleapis.com:443
          - jmt17.google.com:443
          - updates.push.services.mozilla.com:443
          - web.push.apple.com:443
          # Cloudflare's tunnels: the request for a quick one, the edge, and the name on its certificate
          - api.trycloudflare.com:443
          - region1.v2.argotunnel.com:7844
          - region2.v2.argotunnel.com:7844
          - h2.cftunnel.com:7844
          # ngrok's download, service and list of revoked certificates
          - bin.ngrok.com:443
          - connect.ngrok-agent.com:443
          - crl.ngrok-agent.com:80
          # mise's download, and the tools that it takes from GitHub's releases and checks with Sigstore
          - github.com:443
          - api.github.com:443
          - release-assets.githubusercontent.com:443
          - tuf-repo-cdn.sigstore.dev:443
          # mise's lists of versions, and the downloads of Node and Go
          - mise-versions.jdx.dev:443
          - mise-java.jdx.dev:443
          - nodejs.org:443
          - dl.google.com:443
          # Kiro's download
          - prod.download.cli.kiro.dev:443
          # Kiro's sign-in
          - app.kiro.dev:443
          - prod.us-east-1.auth.desktop.kiro.dev:443
          - oidc.us-east-1.amazonaws.com:443
          - cognito-identity.us-east-1.amazonaws.com:443
          - view.awsapps.com:443
          # Kiro's service
          - runtime.us-east-1.kiro.dev:443
          - management.us-east-1.kiro.dev:443
          - q.us-east-1.amazonaws.com:443
          - codewhisperer.us-east-1.amazonaws.com:443
          - runtime.eu-central-1.kiro.dev:443
          - management.eu-central-1.kiro.dev:443
          - q.eu-central-1.amazonaws.com:443

  - type: com.docker.sandbox/lifecycle@1
    config:
      install:
        - description: Give the new volume to the gateway's user.
          command: [/opt/postern/start.sh, prepare]
          user: '0'
          env: [POSTERN_HOME, POSTERN_PROJECT, WORKSPACE_DIR]
      startup:
        - description: Ready the volume, and keep workspaces out of the project.
          command: [/opt/postern/start.sh, prepare]
          user: '0'
          env: [POSTERN_HOME, POSTERN_PROJECT, WORKSPACE_DIR]
        - description: Run the gateway, and start it again if it dies.
          command: [/usr/bin/tini, -s, --, /opt/postern/start.sh, background]
          user: '0'
          background: true
          # A hook sees only the variables that it names. A test holds this list to the settings.
          env:
            - WORKSPACE_DIR
            - POSTERN_HOME
            - POSTERN_HOST
            - POSTERN_PORT
            - POSTERN_PUBLIC_URL
            - POSTERN_ALLOWED_HOSTS
            - POSTERN_TRUSTED_PROXIES
            - POSTERN_TOKEN
            - POSTERN_OWNERS
            - POSTERN_MEMBERS
            - POSTERN_PROJECT
            - POSTERN_PROJECTS
            - POSTERN_RECLAIM_DAYS
            - POSTERN_RETAIN_DAYS
            - POSTERN_AGENT
            - POSTERN_CONFINE
            - POSTERN_TRUST
            - POSTERN_REMIND_SECONDS
            - POSTERN_CHAT_CREDITS
            - POSTERN_PERSON_CREDITS
            - POSTERN_DAY_CREDITS
            - POSTERN_TURN_MINUTES
            - POSTERN_READABLE
            - POSTERN_MAX_AGENTS
            - POSTERN_IDLE_SECONDS
            - POSTERN_START_SECONDS
            - POSTERN_SPARE
            - POSTERN_PLUGINS
            - POSTERN_LOG_LEVEL
            - POSTERN_KIRO_BIN
            - KIRO_API_KEY
            - POSTERN_KIRO_ENGINE
            - POSTERN_KIRO_ARGS
            - POSTERN_KIRO_TELEMETRY
            - POSTERN_KIRO_CONTENT_COLLECTION
            - POSTERN_KIRO_AGENT_WORKFLOWS
            - POSTERN_KIRO_DOWNLOAD_URL
            - POSTERN_KIRO_STALL_SECONDS
            - MCP_GATEWAY_URL
            - MCP_SENTINEL_TOKEN_NAME
            - ANTHROPIC_API_KEY
            - ANTHROPIC_BASE_URL
            - POSTERN_AGENTS_CLAUDE_MODEL
            - OPENAI_API_KEY
            - OPENAI_BASE_URL
            - POSTERN_AGENTS_CODEX_MODEL
            - DEEPSEEK_API_KEY
            - POSTERN_AGENTS_DEEPSEEK_URL
            - POSTERN_AGENTS_DEEPSEEK_MODEL
            - OPENCODE_API_KEY
            - POSTERN_AGENTS_OPENCODE_URL
            - POSTERN_AGENTS_OPENCODE_MODEL
            - POSTERN_AGENTS_CUSTOM
            - GEMINI_API_KEY
            - GOOGLE_GEMINI_BASE_URL
            - POSTERN_AGENTS_GEMINI_MODEL
            - TELEGRAM_BOT_TOKEN
            - POSTERN_TELEGRAM_API_URL
            - SLACK_BOT_TOKEN
            - SLACK_APP_TOKEN
            - POSTERN_SLACK_API_URL
            - POSTERN_FILES_FOLDERS
            - POSTERN_METRICS_TOKEN
            - POSTERN_PUSH_CONTACT
            - POSTERN_PREVIEWS_SHARE_SECONDS
            - POSTERN_PREVIEWS_IDLE_SECONDS
            - POSTERN_TUNNEL_PROVIDER
            - TUNNEL_TOKEN
            - NGROK_AUTHTOKEN
            - POSTERN_TUNNEL_NGROK_DOMAIN
            - SANDBOX_NAME
            - POSTERN_SANDBOX_FORGE_PROBES
            - POSTERN_TOOLS_MISE
            - POSTERN_TOOLS_DOWNLOAD_URL
            - POSTERN_TOOLS_ENV
            - GH_TOKEN
            - POSTERN_GITHUB_API_URL
            - POSTERN_GITLAB_TOKEN
            - POSTERN_GITLAB_TOKEN_URL
            - POSTERN_GITLAB_URL
            - POSTERN_GITEA_TOKEN
            - POSTERN_GITEA_TOKEN_URL
            - POSTERN_GITEA_URL
            - POSTERN_GITHUB_CLIENT_ID
            - POSTERN_GITHUB_REFRESH_TOKEN
            - POSTERN_GITHUB_TOKEN_URL
            - POSTERN_GITHUB_EXPIRES_AT
            - POSTERN_GITLAB_CLIENT_ID
            - POSTERN_GITLAB_REFRESH_TOKEN
            - POSTERN_GITLAB_EXPIRES_AT
            - POSTERN_PULLS_POLL_SECONDS
            - POSTERN_VOICE_URL
            - POSTERN_VOICE_API_KEY
            - POSTERN_VOICE_MODEL
            - POSTERN_WORKER_REPOS
            - POSTERN_WORKER_AUTHORS
            - POSTERN_WORKER_PER_REPO
            - POSTERN_WORKER_POLL_SECONDS
            - POSTERN_WORKER_AT_ONCE
            - POSTERN_WORKER_SUBSCRIPTIONS
            - POSTERN_WORKER_RESERVE_PERCENT
            - LANG
            - LC_ALL
            - TZ
            - HTTP_PROXY
            - HTTPS_PROXY
            - NO_PROXY
            - http_proxy
            - https_proxy
            - no_proxy
            - NODE_USE_ENV_PROXY
            - PROXY_CA_CERT_B64
            - NODE_EXTRA_CA_CERTS
            - SSL_CERT_FILE
            - SSL_CERT_DIR
            - REQUESTS_CA_BUNDLE
            - CURL_CA_BUNDLE
            - GIT_SSL_CAINFO

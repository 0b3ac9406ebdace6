# Your build of the Dockerfile, with its tag or digest. Required.
image: ''
imagePullSecrets: []

# The name of a Secret of yours. Each of its keys, such as TELEGRAM_BOT_TOKEN, becomes a variable.
secretName: ''

# Variables from docs/settings.md that are no secret, such as POSTERN_OWNERS.
settings: {}

storage:
  size: 30Gi
  # Empty for the cluster's default. It must be a disk: SQLite's locks are not safe on NFS.
  className: ''

# Room for the gateway and four agents.
resources:
  requests: { cpu: 500m, memory: 1Gi }
  limits: { memory: 4Gi }

ingress:
  # With a host, the web app is served there over HTTPS.
  host: ''
  className: ''
  # Empty for the controller's own certificate.
  tlsSecretName: ''
  annotations: {}

networkPolicy:
  enabled: true
  # The peers that may reach the gateway, such as your ingress controller and Prometheus.
  from: []
  # Rules for what the pod may reach besides DNS and public addresses, such as a forge of your own.
  egress: []

# Such as a sandboxed runtime's.
runtimeClassName: ''
nodeSelector: {}
tolerations: []

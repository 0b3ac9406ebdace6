# Any Debian or Ubuntu image with Node 26 and npm will do. Kiro needs a current glibc, so not Alpine.
ARG BASE_IMAGE=node:26-trixie-slim

FROM ${BASE_IMAGE} AS build
WORKDIR /src
COPY package.json package-lock.json .npmrc ./
ENV NPM_CONFIG_UPDATE_NOTIFIER=false
RUN npm ci --ignore-scripts --loglevel=error
COPY . .
RUN npm run build

FROM ${BASE_IMAGE}
RUN apt-get update \
  && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
    acl bash ca-certificates curl git tini util-linux \
    build-essential jq less openssh-client procps python3 python3-venv ripgrep unzip xz-utils \
  && rm -rf /var/lib/apt/lists/*

# The release that plugins/tunnel/builds.ts pins. With an empty CLOUDFLARED_URL it is left out.
ARG CLOUDFLARED_URL=https://github.com/cloudflare/cloudflared/releases/download/2026.11.1
ARG CLOUDFLARED_SHA256_AMD64=97bb3b02d23a5980fc9c15a1a270e692da1923f103f920d5b16d4931d5ab55e7
ARG CLOUDFLARED_SHA256_ARM64=b155cec3e48e489cfb8e5c602769fb8c771083018d8881d68b4d18a791567c5a
RUN [ -n "$CLOUDFLARED_URL" ] || exit 0 \
  ; arch=$(dpkg --print-architecture) \
  && case $arch in amd64) sum=$CLOUDFLARED_SHA256_AMD64 ;; arm64) sum=$CLOUDFLARED_SHA256_ARM64 ;; esac \
  && curl -fsSL --retry 3 -o /usr/local/bin/cloudflared "$CLOUDFLARED_URL/cloudflared-linux-$arch" \
  && echo "$sum  /usr/local/bin/cloudflared" | sha256sum --check --strict \
  && chmod 0755 /usr/local/bin/cloudflared

# sbx wants `agent` at uid 1000, which Node's images give to `node`. The gateway is `postern`,
# and tools are installed by the uid after the agent's.
RUN if taken=$(id -un 1000 2>/dev/null); then userdel -r "$taken" 2>/dev/null; fi \
  ; groupadd -g 1000 agent \
  && useradd -u 1000 -g agent -m -s /bin/bash agent \
  && groupadd -g 990 postern \
  && useradd -r -u 990 -g postern -M -d /nonexistent -s /usr/sbin/nologin postern \
  && useradd -o -u 1001 -g nogroup -M -d /nonexistent -s /usr/sbin/nologin installer \
  && su agent -c 'cd && mkdir -p workspace .local/bin .local/share .local/state .docker/sandbox/locks' \
  && install -o root -g agent -m 0660 /dev/null /etc/sandbox-persistent.sh \
  && chown root:agent /home/agent \
  && chmod 0770 /home/agent \
  && install -d -o root -g agent -m 0750 /projects \
  && install -d -o postern -g postern -m 0711 /var/lib/postern

# A package that an owner adds starts no service, and a login shell keeps the tools on its PATH.
RUN printf '#!/bin/sh\nexit 101\n' >/usr/sbin/policy-rc.d \
  && chmod 0755 /usr/sbin/policy-rc.d \
  && echo 'PATH=${POSTERN_TOOLBOX_PATH:+$POSTERN_TOOLBOX_PATH:}$PATH' >/etc/profile.d/postern-tools.sh

WORKDIR /opt/postern
COPY --from=build /src/dist dist
COPY --from=build /src/node_modules/node-pty node_modules/node-pty
COPY package.json start.sh ./
COPY bin/postern.js bin/
COPY scripts/image.sh scripts/packages.sh scripts/
# Whatever modes the checkout had, only root may change what root and the gateway run.
RUN touch in-image \
  && dpkg-query -W -f '${Package}\n' >image-packages \
  && chmod -R u=rwX,go=rX . \
  && chmod 0755 start.sh scripts/*.sh \
  && ln -s /opt/postern/start.sh /usr/local/bin/postern

ENV BASH_ENV=/etc/sandbox-persistent.sh LANG=C.UTF-8
USER agent
WORKDIR /home/agent/workspace
EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=5s --start-period=10s \
  CMD curl -fsS --noproxy '*' "http://127.0.0.1:${POSTERN_PORT:-8080}/healthz" || exit 1
ENTRYPOINT ["/usr/bin/tini", "-s", "--", "/opt/postern/start.sh"]
CMD []

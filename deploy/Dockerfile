# From the repository's root:
#   docker build -f deploy/Dockerfile -t portlight:0.1.0 .
#   docker build -f deploy/Dockerfile -t portlight-agent:0.1.0 --target agent .

# The full image has the compiler that better-sqlite3 needs where its prebuilt binary cannot be downloaded.
ARG BUILD_IMAGE=docker.io/library/node:24-bookworm
ARG RUNTIME_IMAGE=docker.io/library/node:24-bookworm-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /src
COPY package.json package-lock.json .npmrc ./
# `prepare` builds, and the sources are not here yet.
RUN npm pkg delete scripts.prepare && npm ci --no-audit --no-fund
COPY . .
# The image holds what the npm package holds, so `files` in package.json is the one list of it.
RUN npm pkg delete scripts.prepare \
  && npm run build \
  && sh scripts/prune-modules.sh \
  && mkdir /app /data \
  && tar -xzf "$(npm pack --silent)" -C /app --strip-components=1 \
  && mv node_modules /app/

# The agent runs these to read forwarding rules and network devices. Either image can run the agent.
FROM ${RUNTIME_IMAGE} AS runtime
RUN apt-get update \
  && apt-get install -y --no-install-recommends iproute2 iptables nftables wireguard-tools \
  && dpkg -L iproute2 | grep 'bin/' | grep -v '/\(ip\|ss\)$' | xargs rm \
  && rm -rf /var/lib/apt/lists/* /var/cache/apt/* /var/cache/debconf/*-old /var/lib/dpkg/*-old /var/log/apt
ENV NODE_ENV=production
# A number, so that kubelet can tell that it is not root. The agent's pod overrides it.
USER 1000:1000
ENTRYPOINT ["node", "/app/bin/portlight.js"]

FROM runtime AS agent
COPY --from=build /app/package.json /app/LICENSE /app/
COPY --from=build /app/bin/portlight.js /app/bin/
COPY --from=build /app/dist/agent /app/dist/agent
COPY --from=build /app/dist/THIRD-PARTY-NOTICES.txt /app/dist/
CMD ["agent", "--help"]

# Last, so that it is what a build without --target gives.
FROM runtime AS server
COPY --from=build /app /app
COPY --from=build --chown=1000:1000 /data /var/lib/portlight
ENV PORTLIGHT_DATA_DIR=/var/lib/portlight
EXPOSE 3000
CMD ["--help"]

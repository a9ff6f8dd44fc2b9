# From the repository's root: docker build -f deploy/Dockerfile -t portlight:0.1.0 .

# The full image has the compiler that better-sqlite3 needs where its prebuilt binary cannot be downloaded.
ARG BUILD_IMAGE=node:24-bookworm
ARG RUNTIME_IMAGE=node:24-bookworm-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /src
COPY package.json package-lock.json .npmrc ./
# `prepare` builds, and the sources are not here yet.
RUN npm pkg delete scripts.prepare && npm ci --no-audit --no-fund
COPY . .
# The image holds what the npm package holds, so `files` in package.json is the one list of it.
# Next.js's optional packages (its compiler, sharp, Playwright) and SQLite's sources have no use once all is built.
RUN npm pkg delete scripts.prepare \
  && npm run build \
  && npm prune --omit=dev --omit=optional --ignore-scripts --no-audit --no-fund \
  && find node_modules -type f \( -name '*.map' -o -name '*.d.ts' \) -delete \
  && find node_modules/better-sqlite3/build node_modules/better-sqlite3/deps -type f ! -name better_sqlite3.node -delete \
  && mkdir /app /data \
  && tar -xzf "$(npm pack --silent)" -C /app --strip-components=1 \
  && mv node_modules /app/

FROM ${RUNTIME_IMAGE}
COPY --from=build /app /app
COPY --from=build --chown=1000:1000 /data /var/lib/portlight
ENV NODE_ENV=production PORTLIGHT_DATA_DIR=/var/lib/portlight
# A number, so that kubelet can tell that it is not root. The agent's pod overrides it.
USER 1000:1000
EXPOSE 3000
ENTRYPOINT ["node", "/app/bin/portlight.js"]
CMD ["--help"]

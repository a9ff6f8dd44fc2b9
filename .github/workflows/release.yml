# docs/releasing.md says what this needs, and which steps `npm run test:package` runs.
name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  package:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 24 }
      - run: scripts/release.sh check "$GITHUB_REF_NAME"
      - run: npm ci
      - run: npm run lint && npm run types && npx vitest run --project unit
      # npm accepts provenance only from the repository that the package names.
      - run: npm pkg set "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git" && npm pack
      - uses: actions/upload-artifact@v4
        with: { name: package, path: portlight-*.tgz, if-no-files-found: error }

  images:
    needs: package
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    permissions: { contents: read, packages: write }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 24 }
      - run: sudo apt-get update && sudo apt-get install -y buildah
      - run: buildah login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$TOKEN"
        env:
          TOKEN: ${{ github.token }}
      # An image's name must be in lower case. The label ties the image to this repository.
      - run: >-
          scripts/release.sh images "ghcr.io/${GITHUB_REPOSITORY_OWNER,,}"
          --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"

  chart:
    needs: images
    runs-on: ubuntu-24.04
    permissions: { contents: read, packages: write }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 24 }
      - uses: azure/setup-helm@v4
      - run: sudo apt-get update && sudo apt-get install -y buildah
      - run: |
          buildah login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$TOKEN"
          helm registry login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$TOKEN"
        env:
          TOKEN: ${{ github.token }}
      - run: scripts/release.sh index "ghcr.io/${GITHUB_REPOSITORY_OWNER,,}" amd64 arm64
      - run: scripts/release.sh chart "ghcr.io/${GITHUB_REPOSITORY_OWNER,,}"

  # Last, because npm never takes a version twice.
  npm:
    needs: chart
    runs-on: ubuntu-24.04
    permissions: { id-token: write }
    steps:
      - uses: actions/setup-node@v4
        with: { node-version: 24 }
      - uses: actions/download-artifact@v4
        with: { name: package }
      - run: npm config set "$(npm config get registry | sed 's/^https://'):_authToken" "$TOKEN"
        env:
          TOKEN: ${{ secrets.NPM_TOKEN }}
      - run: npm publish ./portlight-*.tgz --provenance --access public --tag "$CHANNEL"
        env:
          CHANNEL: ${{ contains(github.ref_name, '-') && 'next' || 'latest' }}

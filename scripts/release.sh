#!/bin/sh
# The steps of a release, which .github/workflows/release.yml runs. See docs/releasing.md.
set -eu
cd "$(dirname "$0")/.."

USAGE='usage: release.sh check TAG | images REGISTRY [BUILD FLAG...] | index REGISTRY ARCH... | chart REGISTRY'
version=$(node -p 'require("./package.json").version')

fail() {
  echo "$1" >&2
  exit 2
}

check() {
  [ "$1" = "v$version" ] || fail "The tag is $1, but package.json has version $version."
  for field in version appVersion; do
    grep -qxF "$field: $version" deploy/chart/Chart.yaml || fail "The $field in deploy/chart/Chart.yaml is not $version."
  done
}

# For this machine's architecture. The agent's files are taken from the server's image, so the sources are built once.
images() {
  tag=$version-$(buildah info --format '{{.host.arch}}')
  server=$1/portlight:$tag agent=$1/portlight-agent:$tag
  shift
  # `npm ci` opens more files than buildah allows by default.
  set -- --file deploy/Dockerfile --ulimit nofile=16384:16384 --label "org.opencontainers.image.version=$version" "$@" .
  buildah build --tag "$server" "$@"
  buildah build --tag "$agent" --target agent --build-context "build=container-image://$server" "$@"
  buildah push "$server"
  buildah push "$agent"
}

# Joins the architectures' images under the version, which is the tag that the chart asks for.
index() {
  registry=$1
  shift
  for image in "$registry/portlight:$version" "$registry/portlight-agent:$version"; do
    list=$(buildah manifest create "$image")
    for arch in "$@"; do buildah manifest add "$list" "docker://$image-$arch"; done
    buildah manifest push --all --rm "$list" "docker://$image"
  done
}

# The published chart has the published images as its defaults.
chart() {
  folder=$(mktemp -d)
  trap 'rm -rf "$folder"' EXIT
  cp -r deploy/chart "$folder"
  cp LICENSE "$folder/chart"
  sed -i "s|^  repository: portlight\$|  repository: $1/portlight|" "$folder/chart/values.yaml"
  printf 'annotations:\n  portlight.dev/published-image: %s/portlight\n' "$1" >> "$folder/chart/Chart.yaml"
  helm package "$folder/chart" --destination "$folder"
  helm push "$folder/portlight-$version.tgz" "oci://$1/charts"
}

[ $# -ge 2 ] || fail "$USAGE"
case $1 in
  check | images | index | chart) "$@" ;;
  *) fail "$USAGE" ;;
esac

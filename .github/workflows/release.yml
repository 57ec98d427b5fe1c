# Pushing a tag such as v1.2.3 publishes it on GitHub and npm. A tag with a
# hyphen is a pre-release. It needs no secret: each npm package names this file
# as its trusted publisher, as docs/install.md describes.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/ci.yml

  publish:
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
      id-token: write # npm exchanges it for a short-lived token
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the notes start at the previous tag
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
          cache: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24 # trusted publishing needs npm 11.5.1, and Node 22 has npm 10
          package-manager-cache: false

      - name: Build, and publish on GitHub
        uses: goreleaser/goreleaser-action@v6
        with:
          version: v2.11.2 # as in .ci/install
          args: release --clean
        env:
          GITHUB_TOKEN: ${{ github.token }}

      - name: Publish on npm
        run: sh cmd/internal/release/npm/publish.sh "${GITHUB_REF_NAME#v}"

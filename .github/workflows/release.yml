# Pushing a tag such as v1.2.3 publishes it on GitHub and npm. A tag with a
# hyphen is a pre-release. It needs the secret NPM_TOKEN.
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
      id-token: write # for npm's provenance
    env:
      PRERELEASE: ${{ contains(github.ref_name, '-') }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
          cache: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: go run ./cmd/internal/release --version "$GITHUB_REF_NAME"

      - name: Publish on GitHub
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes --prerelease="$PRERELEASE"

      - name: Publish on npm
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#*:}:_authToken" "$NPM_TOKEN"
          tag=$([ "$PRERELEASE" = true ] && echo next || echo latest)
          # The launcher goes last, so that it never names a package that is not there.
          for package in dist/git-dibs-{darwin,linux,win32}-*.tgz "dist/git-dibs-${GITHUB_REF_NAME#v}.tgz"; do
            npm publish "./$package" --tag "$tag" --access public --provenance
          done

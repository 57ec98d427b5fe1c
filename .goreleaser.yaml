# Builds all that a release publishes. See "Building a release" in docs/install.md.
version: 2
project_name: git-dibs

snapshot:
  version_template: '{{ envOrDefault "VERSION" "0.0.0-dev" }}'

builds:
  - main: ./cmd/git-dibs
    # Hooks put this folder on PATH and run the program by its name, and so skip npm's launcher.
    binary: bin/git-dibs
    targets: [darwin_amd64, darwin_arm64, linux_amd64, linux_arm64, windows_amd64, windows_arm64]
    # An empty GOFLAGS would give way to one that "go env -w" has stored.
    env: [CGO_ENABLED=0, GOFLAGS=-mod=readonly, GOWORK=off]
    flags: [-trimpath, -buildvcs=false]
    gcflags: [all=-dwarf=false] # the linker would only strip it
    ldflags: ["-s -w -buildid= -X github.com/git-dibs/git-dibs/cmd/internal/cli.release={{ .Version }}"]
    mod_timestamp: "1767225600" # the time of every other file, below
    hooks:
      post: sh cmd/internal/release/manifests.sh {{ .Version }} {{ .Os }} {{ .Arch }}

archives:
  # Laid out as a prefix such as ~/.local is, because man and the shells look there unasked.
  - id: archive
    name_template: git-dibs_{{ .Version }}_{{ .Os }}_{{ .Arch }}
    wrap_in_directory: true
    format_overrides:
      - { goos: windows, formats: [zip] }
    # Nothing of the checkout's owner, modes or times, so that a rebuild gives the same bytes.
    builds_info: &program { owner: root, group: root, mode: 0755, mtime: "2026-01-01T00:00:00Z" }
    files:
      - src: LICENSE
        dst: share/doc/git-dibs/LICENSE
        info: &text { <<: *program, mode: 0644 }
      - { src: docs/git-dibs.1, dst: share/man/man1/git-dibs.1, info: *text }
      - { src: cmd/internal/cli/completion.bash, dst: share/bash-completion/completions/git-dibs, info: *text }
      - { src: cmd/internal/cli/completion.zsh, dst: share/zsh/site-functions/_git-dibs, info: *text }
      # It extends git's completion, so fish must load it at start-up.
      - { src: cmd/internal/cli/completion.fish, dst: share/fish/vendor_conf.d/git-dibs.fish, info: *text }

  # An npm package is a tarball of a folder named "package".
  - id: npm-platform
    name_template: git-dibs-{{ replace .Os "windows" "win32" }}-{{ replace .Arch "amd64" "x64" }}-{{ .Version }}
    formats: [tgz]
    wrap_in_directory: package
    builds_info: *program
    files:
      - { src: "dist/npm/{{ .Os }}_{{ .Arch }}/package.json", strip_parent: true, info: *text }
      - { src: LICENSE, info: *text }

  - id: npm-launcher
    meta: true
    name_template: git-dibs-{{ .Version }}
    formats: [tgz]
    wrap_in_directory: package
    files:
      - { src: dist/npm/package.json, strip_parent: true, info: *text }
      - { src: cmd/internal/release/npm/git-dibs.js, strip_parent: true, info: *program }
      - { src: cmd/internal/release/npm/README.md, strip_parent: true, info: *text }
      - { src: docs/git-dibs.1, strip_parent: true, info: *text }
      - { src: LICENSE, info: *text }

checksum:
  name_template: checksums.txt
  extra_files: &server
    - glob: dist/server.json

changelog:
  use: github-native

release:
  github: { owner: git-dibs, name: git-dibs }
  prerelease: auto
  extra_files: *server

# Build from the module's root, and mount a repository at /workspace:
#
#   docker build -f cmd/internal/release/Dockerfile -t git-dibs .
#   docker run -i --rm -v "$PWD:/workspace" git-dibs

FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=0.0.0-dev
RUN CGO_ENABLED=0 go build -trimpath -o /out/bin/git-dibs \
 -ldflags "-s -w -X github.com/git-dibs/git-dibs/cmd/internal/cli.release=$VERSION" ./cmd/git-dibs

FROM debian:trixie-slim
# Some engines show a mount as root's whoever runs, and git would refuse it.
RUN apt-get update \
 && apt-get install -y --no-install-recommends git ca-certificates \
 && rm -rf /var/lib/apt/lists/* \
 && git config --system safe.directory /workspace
COPY --from=build /out /usr/local
COPY cmd/internal/release/entrypoint.sh /usr/local/libexec/git-dibs-entrypoint
WORKDIR /workspace
ENTRYPOINT ["sh", "/usr/local/libexec/git-dibs-entrypoint"]
CMD ["mcp"]

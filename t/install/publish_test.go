package install

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// The server stands in for both GitHub's issuer of tokens and npm's registry.
func TestPublishingNeedsNoStoredToken(t *testing.T) {
	u := newUser(t)
	var major, minor int
	_, _ = fmt.Sscanf(u.run("npm --version"), "%d.%d", &major, &minor)
	if major < 11 || major == 11 && minor < 6 {
		t.Skip("trusted publishing needs a newer npm")
	}
	published := make(chan string, 100)
	mux := http.NewServeMux()
	mux.HandleFunc("GET /identity", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"value":"workflow"}`) })
	mux.HandleFunc("POST /-/npm/v1/oidc/token/exchange/package/{name}", func(w http.ResponseWriter, req *http.Request) {
		fmt.Fprintf(w, `{"token":"%s"}`, bearer(req)+"-for-"+req.PathValue("name"))
	})
	mux.HandleFunc("GET /", http.NotFound)
	mux.HandleFunc("PUT /{name}", func(w http.ResponseWriter, req *http.Request) {
		var body struct {
			Tags map[string]string `json:"dist-tags"`
		}
		name, err := req.PathValue("name"), json.NewDecoder(req.Body).Decode(&body)
		if err != nil || bearer(req) != "workflow-for-"+name || body.Tags["next"] != version {
			t.Errorf("%s came with the token %q and the tags %v: %v", name, bearer(req), body.Tags, err)
		}
		published <- name
		fmt.Fprint(w, "{}")
	})
	server := httptest.NewServer(mux)
	defer server.Close()

	u.Env = append(u.Env, "npm_config_registry="+server.URL, "npm_config_update_notifier=false", "npm_config_provenance=false",
		"GITHUB_ACTIONS=true", "ACTIONS_ID_TOKEN_REQUEST_URL="+server.URL+"/identity", "ACTIONS_ID_TOKEN_REQUEST_TOKEN=job")
	u.run(`ln -s "$DIST" dist && sh "$1/cmd/internal/release/npm/publish.sh" "$2"`, rig.Root(), version)

	var launcher struct{ OptionalDependencies map[string]string }
	rig.Check(t, json.Unmarshal([]byte(u.run(`tar -xzOf "$DIST/git-dibs-$1.tgz" package/package.json`, version)), &launcher))
	var got []string
	for len(published) > 0 {
		got = append(got, <-published)
	}
	if want := append(slices.Sorted(maps.Keys(launcher.OptionalDependencies)), "git-dibs"); !slices.Equal(got, want) {
		t.Errorf("published %v, want %v", got, want)
	}
}

func bearer(req *http.Request) string {
	return strings.TrimPrefix(req.Header.Get("Authorization"), "Bearer ")
}

package install

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// serveRegistry points the user's npm at a registry of the release's tarballs,
// so that npm itself has to choose the platform's package.
func (u *user) serveRegistry() {
	u.t.Helper()
	mux := http.NewServeMux()
	mux.Handle("/-/", http.StripPrefix("/-/", http.FileServerFS(os.DirFS(u.dist))))
	server := httptest.NewServer(mux)
	u.t.Cleanup(server.Close)

	tarballs, err := filepath.Glob(filepath.Join(u.dist, "*.tgz"))
	rig.Check(u.t, err)
	for _, tarball := range tarballs {
		var manifest map[string]any
		rig.Check(u.t, json.Unmarshal([]byte(u.run(`tar -xzOf "$1" package/package.json`, tarball)), &manifest))
		manifest["dist"] = map[string]string{"tarball": server.URL + "/-/" + filepath.Base(tarball)}
		name, _ := manifest["name"].(string)
		mux.HandleFunc("/"+name, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(map[string]any{
				"name": name, "dist-tags": map[string]string{"latest": version}, "versions": map[string]any{version: manifest},
			})
		})
	}
	u.Env = append(u.Env, "npm_config_registry="+server.URL, "npm_config_prefix="+u.prefix, "npm_config_ignore_scripts=true",
		"npm_config_audit=false", "npm_config_fund=false", "npm_config_update_notifier=false")
}

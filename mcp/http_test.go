package mcp

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/auth"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// The requests go straight to the handler, and never onto a network.
func TestRefuseOtherSites(t *testing.T) {
	t.Parallel()
	handler := Access{Hosts: []string{"Build.test"}}.refuseOtherSites(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	for _, tt := range []struct {
		host, origin string
		want         int
	}{
		{"localhost:80", "", http.StatusOK},
		{"[::1]:80", "", http.StatusOK},
		{"host.docker.internal:80", "", http.StatusOK},
		{"build.test", "", http.StatusOK},
		{"localhost:80", "http://localhost:80", http.StatusOK},
		{"other.test", "", http.StatusForbidden},
		{"localhost.other.test", "", http.StatusForbidden},
		{"localhost:80", "http://localhost:81", http.StatusForbidden},
		{"localhost:80", "null", http.StatusForbidden},
	} {
		w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/mcp", nil)
		r.Host = tt.host
		r.Header.Set("Origin", tt.origin)
		if handler.ServeHTTP(w, r); w.Code != tt.want {
			t.Errorf("Host %q with Origin %q gets %d, want %d", tt.host, tt.origin, w.Code, tt.want)
		}
	}
}

func TestCheckRefusesTokensThatCannotBeSent(t *testing.T) {
	t.Parallel()
	for token, ok := range map[string]bool{"aB3-_~!": true, "": false, "a b": false, "a\n": false, "é": false} {
		if err := (Access{Token: token}).Check(); (err == nil) != ok {
			t.Errorf("%q: %v", token, err)
		}
	}
}

func TestVerifyTakesOnlyTheExactToken(t *testing.T) {
	t.Parallel()
	for _, token := range []string{"", "sesam", "sesame!", "SESAME"} {
		if _, err := (Access{Token: "sesame"}).verify(t.Context(), token, nil); !errors.Is(err, auth.ErrInvalidToken) {
			t.Errorf("%q: %v", token, err)
		}
	}
}

func TestCallLearnsThatItsRequestEnded(t *testing.T) {
	t.Parallel()
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	info, err := Access{Token: "sesame"}.verify(ctx, "sesame", nil)
	if err != nil {
		t.Fatal(err)
	}
	got := requestContext(&sdk.CallToolRequest{Extra: &sdk.RequestExtra{TokenInfo: info}})
	if hangUp(); got.Err() == nil {
		t.Error("the call's context outlives its request")
	}
}

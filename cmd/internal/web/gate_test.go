package web

import (
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
)

// Tests listen only on loopback, so this one asks the handler, with no socket.
func TestAnyOtherAddressNeedsAToken(t *testing.T) {
	for _, ip := range []net.IP{net.IPv4zero, net.IPv6unspecified, net.IPv4(192, 0, 2, 1)} {
		gate, err := NewGate(&net.TCPAddr{IP: ip, Port: 80}, "", nil)
		if err != nil {
			t.Fatal(err)
		}
		printed, err := url.Parse(gate.URL())
		if err != nil || len(printed.Path) < 20 {
			t.Fatalf("the URL for %s is %s", ip, gate.URL())
		}
		for target, want := range map[string]int{
			printed.String():                   http.StatusOK,
			"http://192.0.2.1" + printed.Path:  http.StatusOK,
			"http://other.test" + printed.Path: http.StatusForbidden,
			"http://localhost/":                http.StatusForbidden,
		} {
			w := httptest.NewRecorder()
			gate.protect(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})).ServeHTTP(w, httptest.NewRequest(http.MethodGet, target, nil))
			if w.Code != want {
				t.Errorf("listening at %s, %s got %d, want %d", ip, target, w.Code, want)
			}
		}
	}
}

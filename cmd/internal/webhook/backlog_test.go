package webhook

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"
)

func TestRetryAt(t *testing.T) {
	t.Parallel()
	now := time.Date(2026, time.March, 2, 10, 0, 0, 0, time.UTC)
	for header, want := range map[string]time.Duration{
		"30":                            30 * time.Second,
		"0":                             time.Second,
		"99999999999999999999":          longestDelay,
		"Mon, 02 Mar 2026 10:05:00 GMT": 5 * time.Minute,
		"Mon, 02 Mar 2026 09:00:00 GMT": time.Second,
		"":                              0,
		"-1":                            0,
		"soon":                          0,
	} {
		if at, ok := (&refusal{retryAfter: header}).retryAt(now); ok != (want != 0) || ok && at.Sub(now) != want {
			t.Errorf("Retry-After: %s: got %v, %v; want a delay of %v", header, at, ok, want)
		}
	}
}

func TestBacklogGoesInOrderWithALaterEvent(t *testing.T) {
	t.Parallel()
	posts := make(chan message, 100)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		var m message
		_ = json.NewDecoder(req.Body).Decode(&m)
		if posts <- m; len(posts) == 1 {
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(http.StatusTooManyRequests)
		}
	}))
	defer server.Close()

	var left backlogs
	now := time.Now()
	for seq := range int64(perMinute + 5) {
		if seq == perMinute+4 {
			now = now.Add(time.Hour)
		}
		var m message
		m.Seq = seq
		left, _ = left.send(t.Context(), []string{server.URL}, []message{m}, func() time.Time { return now })
	}
	if len(posts) != 1+perMinute || len(left) > 0 {
		t.Fatalf("%d posts with %d backlogs left, want the refused one and then %d", len(posts), len(left), perMinute)
	}
	last := <-posts
	for seq := range int64(perMinute) {
		if last = <-posts; last.Seq != seq {
			t.Errorf("event %d came in place of %d", last.Seq, seq)
		}
	}
	if last.Omitted != 5 {
		t.Errorf("the last post counts %d more, want 5", last.Omitted)
	}
}

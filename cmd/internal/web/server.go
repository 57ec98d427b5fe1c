// Package web serves the board as one read-only page. The page is plain files,
// embedded here, and draws each snapshot that it is sent as a server-sent event.
package web

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

//go:embed assets
var assets embed.FS

const (
	// maxViewers bounds the work. Each open page takes its own snapshots, so that
	// nothing runs while no page is open.
	maxViewers = 16
	// writeTimeout is how long a viewer that has stopped reading keeps its place.
	writeTimeout = 10 * time.Second
)

// Serve shows b to those that gate lets in, until ctx ends.
func Serve(ctx context.Context, l net.Listener, gate Gate, b *board.Board) error {
	viewers := make(chan struct{}, maxViewers)
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, assets, "assets/index.html")
	})
	mux.HandleFunc("GET /{file}", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, assets, "assets/"+r.PathValue("file"))
	})
	mux.HandleFunc("GET /events", func(w http.ResponseWriter, r *http.Request) {
		select {
		case viewers <- struct{}{}:
			defer func() { <-viewers }()
			stream(w, r, b)
		default:
			http.Error(w, fmt.Sprintf("%d pages are open already", maxViewers), http.StatusServiceUnavailable)
		}
	})

	server := &http.Server{
		Handler:           gate.protect(mux),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(l) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	// Give the streams' forecasts a moment to remove their scratch files.
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}

// stream sends the time with every snapshot, and the page only when it has changed.
func stream(w http.ResponseWriter, r *http.Request, b *board.Board) {
	w.Header().Set("Content-Type", "text/event-stream")
	if r.Method == http.MethodHead {
		return
	}
	control := http.NewResponseController(w)
	send := func(event string, data []byte) error {
		_ = control.SetWriteDeadline(time.Now().Add(writeTimeout))
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event, data)
		return control.Flush()
	}
	var tree tree
	var sent []byte
	err := b.Snapshots(r.Context(), func(s board.Snapshot) error {
		data, err := json.Marshal(newPage(s, &tree))
		if err == nil {
			err = send("now", fmt.Append(nil, s.At.UnixMilli()))
		}
		if err != nil || bytes.Equal(data, sent) {
			return err
		}
		sent = data
		return send("page", data)
	})
	if r.Context().Err() == nil {
		_ = send("failure", []byte(prose.Line(err.Error())))
	}
}

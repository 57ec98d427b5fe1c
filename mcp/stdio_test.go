package mcp

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

func TestTransportSurvivesBadLinesAndWaitsForAnswers(t *testing.T) {
	t.Parallel()
	for answered, wantWait := range map[bool]time.Duration{true: 0, false: answerGrace} {
		synctest.Test(t, func(t *testing.T) {
			var out strings.Builder
			in := strings.NewReader("nonsense\n\n[]\n" + `{"jsonrpc":"2.0","id":1,"method":"ping"}` + "\n")
			conn, err := (&lineTransport{in: in, out: &out}).Connect(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			defer conn.Close()
			message, err := conn.Read(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			if got := out.String(); strings.Count(got, "\n") != 2 || !strings.Contains(got, "-32700") || !strings.Contains(got, "-32600") {
				t.Errorf("the two bad lines got:\n%s", got)
			}
			if answered {
				if err := conn.Write(t.Context(), &jsonrpc.Response{ID: message.(*jsonrpc.Request).ID, Result: []byte("{}")}); err != nil {
					t.Fatal(err)
				}
			}
			start := time.Now()
			if _, err := conn.Read(t.Context()); !errors.Is(err, io.EOF) || time.Since(start) != wantWait {
				t.Errorf("answered is %v: the input ended with %v after %v, want EOF after %v", answered, err, time.Since(start), wantWait)
			}
		})
	}
}

package webhook

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// postTimeout is how long a receiver has to answer.
const postTimeout = 5 * time.Second

// A refusal is a receiver's answer to a post that it did not take.
type refusal struct {
	status     int
	retryAfter string
}

func (r *refusal) Error() string {
	return fmt.Sprintf("it answered %d %s", r.status, http.StatusText(r.status))
}

// retryAt returns when the receiver wants the post again, if it does. That is
// never at once, or the two of us would do nothing else.
func (r *refusal) retryAt(now time.Time) (_ time.Time, ok bool) {
	var delay time.Duration
	if seconds, err := strconv.ParseUint(r.retryAfter, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		delay = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(r.retryAfter); err == nil {
		delay = date.Sub(now)
	} else {
		return time.Time{}, false
	}
	return now.Add(min(max(delay, time.Second), longestDelay)), true
}

// post's error is a [refusal] if the receiver was reached.
func post(ctx context.Context, target string, m message) error {
	m.Text = m.line()
	body, err := json.Marshal(m)
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, target, bytes.NewReader(body))
	if err != nil || req.URL.Hostname() == "" || req.URL.Scheme != "http" && req.URL.Scheme != "https" {
		return errors.New("it is not an http or https URL")
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "git-dibs")
	client := http.Client{
		Timeout: postTimeout,
		// Events go only where the user said.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	resp, err := client.Do(req)
	if err != nil {
		if withURL, ok := errors.AsType[*url.Error](err); ok {
			err = withURL.Err
		}
		return errors.New(strings.ReplaceAll(err.Error(), req.URL.Hostname(), "<host>"))
	}
	defer resp.Body.Close()
	if resp.StatusCode/100 != 2 {
		return &refusal{resp.StatusCode, resp.Header.Get("Retry-After")}
	}
	return nil
}

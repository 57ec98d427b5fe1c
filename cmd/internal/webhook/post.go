package webhook

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
)

// postTimeout is how long a receiver has to answer.
const postTimeout = 5 * time.Second

// postAll posts to all the receivers at once, so that a slow one does not delay
// the others. A webhook's URL often contains its secret, so an error names a URL
// only by its place in the list.
func postAll(ctx context.Context, urls []string, messages []message) error {
	errs := make([]error, len(urls))
	var wg sync.WaitGroup
	for i, target := range urls {
		if target == "" || slices.Contains(urls[:i], target) {
			continue
		}
		wg.Go(func() {
			for _, m := range messages {
				reached, err := post(ctx, target, m)
				if err != nil {
					errs[i] = fmt.Errorf("dibs.webhook %d of %d: %w", i+1, len(urls), err)
				}
				if !reached {
					return
				}
			}
		})
	}
	wg.Wait()
	return errors.Join(errs...)
}

func post(ctx context.Context, target string, m message) (reached bool, _ error) {
	m.Text = m.line()
	body, err := json.Marshal(m)
	if err != nil {
		return false, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, target, bytes.NewReader(body))
	if err != nil || req.URL.Hostname() == "" || req.URL.Scheme != "http" && req.URL.Scheme != "https" {
		return false, errors.New("it is not an http or https URL")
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
		return false, errors.New(strings.ReplaceAll(err.Error(), req.URL.Hostname(), "<host>"))
	}
	defer resp.Body.Close()
	if resp.StatusCode/100 != 2 {
		return true, fmt.Errorf("it answered %d %s", resp.StatusCode, http.StatusText(resp.StatusCode))
	}
	return true, nil
}

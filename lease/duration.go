package lease

import (
	"fmt"
	"time"
)

// MaxTTL is the longest that a lease can be claimed or renewed for.
const MaxTTL = 24 * time.Hour

// ParseDuration reads a positive duration such as "90s", "20m" or "1h30m". A
// bare number is seconds.
func ParseDuration(s string) (time.Duration, error) {
	text := s
	if isSeconds(s) {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		return 0, fmt.Errorf("bad duration %q: want a positive one such as 90s, 20m or 1h30m", s)
	}
	return d, nil
}

func isSeconds(s string) bool {
	for _, c := range s {
		if c != '.' && (c < '0' || c > '9') {
			return false
		}
	}
	return true
}

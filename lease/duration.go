package lease

import (
	"fmt"
	"strings"
	"time"
)

// MaxTTL is the longest that a lease can be claimed or renewed for.
const MaxTTL = 24 * time.Hour

// ParseDuration reads a positive duration such as "90s", "20m" or "1h30m". A
// bare number is seconds.
func ParseDuration(s string) (time.Duration, error) {
	text := s
	if strings.Trim(s, ".0123456789") == "" {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		return 0, fmt.Errorf("bad duration %q: want a positive one such as 90s, 20m or 1h30m", s)
	}
	return d, nil
}

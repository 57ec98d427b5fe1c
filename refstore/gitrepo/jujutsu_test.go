package gitrepo

import (
	"fmt"
	"testing"
)

// jj may be writing the file, or a later jj may have changed it.
func TestProtobufFieldKeepsWhatComesBeforeDamage(t *testing.T) {
	t.Parallel()
	const whole = "\x12\x01x\x1a\x03ann\x1a\x03bob"
	for message, want := range map[string]string{
		whole:                  "[ann bob]",
		whole[:len(whole)-1]:   "[ann]",
		whole[:len(whole)-4]:   "[ann]",
		whole + "\x18\x01":     "[ann bob]",
		"\x1a\xff\xff\xff\x7f": "[]",
		"":                     "[]",
	} {
		if got := fmt.Sprintf("%s", protobufField([]byte(message), 3)); got != want {
			t.Errorf("%q: got %s, want %s", message, got, want)
		}
	}
}

package worklease

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"golang.org/x/text/encoding/unicode"
)

func minute(n int) time.Time { return time.Date(2026, 1, 5, 9, n, 0, 0, time.UTC) }

func claim(agent string, from, to int, globs ...string) Claim {
	return NewClaim(agent, globs, "work", minute(from), minute(to))
}

func released(c Claim, at int) Claim {
	c.ReleasedBy, c.ReleasedAt = c.Agent, minute(at)
	return c
}

func lines(tb testing.TB, claims ...Claim) string {
	var b strings.Builder
	for _, c := range claims {
		if err := WriteClaim(&b, c); err != nil {
			tb.Fatal(err)
		}
	}
	return b.String()
}

// signed adds the id to an object that is already compact and sorted.
func signed(object string) string {
	return fmt.Sprintf(`{"id":"%x",%s`+"\n", sha256.Sum256([]byte(object)), object[1:])
}

func sample(t *testing.T, name string) []byte {
	data, err := os.ReadFile(filepath.Join("../../../../shared/data/worklease", name))
	if errors.Is(err, os.ErrNotExist) {
		t.Skip("the files that worklease wrote are not in ../shared/data")
	} else if err != nil {
		t.Fatal(err)
	}
	return data
}

// resaved returns text as editors and other tools might leave it.
func resaved(t *testing.T, text string) map[string]string {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return map[string]string{
		"clean":            text,
		"CRLF":             strings.ReplaceAll(text, "\n", "\r\n"),
		"BOM":              "\ufeff" + text,
		"UTF-16":           utf16,
		"blank lines":      "\n \n" + strings.ReplaceAll(text, "\n", " \n\t\n"),
		"no final newline": strings.TrimSpace(text),
		"+00:00":           strings.ReplaceAll(text, ".000Z", "+00:00"),
		"+0200":            strings.NewReplacer("T09", " 11", ".000Z", "+0200").Replace(text),
	}
}

func TestWritesWhatWorkleaseWrote(t *testing.T) {
	data := sample(t, "registry.jsonl")
	registry, err := ReadRegistry(bytes.NewReader(data))
	if err != nil || len(registry.Skipped) > 0 {
		t.Fatal(err, registry.Skipped)
	}
	for _, c := range registry.Claims {
		if made := NewClaim(c.Agent, c.Globs, c.Intent, c.Created, c.Expires); made.ID != c.ID {
			t.Errorf("claim %s is given the id %s", c.ID, made.ID)
		}
	}
	got, want := slices.Sorted(strings.Lines(lines(t, registry.Claims...))), slices.Sorted(strings.Lines(string(data)))
	if !slices.Equal(got, want) {
		t.Errorf("wrote\n%s\nwant\n%s", got, want)
	}
}

func TestIDEscapesNothingButWhatJSONMust(t *testing.T) {
	c := NewClaim("zoë", []string{"a"}, "<&>\u2028\\u2028\b\x01\xff", minute(0), minute(1))
	content := `{"agent":"zoë","created":"2026-01-05T09:00:00.000Z","expires":"2026-01-05T09:01:00.000Z","globs":["a"],` +
		`"intent":"<&>` + "\u2028" + `\\u2028\b\u0001` + "\ufffd" + `","status":"active","ttl_seconds":60}`
	if want := fmt.Sprintf("%x", sha256.Sum256([]byte(content))); c.ID != want {
		t.Errorf("the id is %s, want %s", c.ID, want)
	}
}

func TestNewClaimMeetsWorkleasesRules(t *testing.T) {
	c := NewClaim("alice", []string{"a"}, "", minute(0).Add(time.Microsecond), minute(1).Add(time.Millisecond))
	if c.Intent == "" || c.TTLSeconds != 61 || !c.Created.Equal(minute(0)) || c.Expires.Sub(c.Created) != 61*time.Second {
		t.Errorf("got %+v", c)
	}
}

func TestResavedRegistryReadsTheSame(t *testing.T) {
	want := Registry{Claims: []Claim{released(claim("zoë", 0, 30, "src/**"), 10), claim("bob", 5, 35, "a", "b")}}
	for name, text := range resaved(t, lines(t, want.Claims...)) {
		if got, err := ReadRegistry(strings.NewReader(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestRepeatsCountOnceAndTheEarliestReleaseWins(t *testing.T) {
	c := claim("alice", 0, 30, "a")
	text := slices.Collect(strings.Lines(lines(t, released(c, 20), released(c, 10), released(c, 15))))
	slices.Reverse(text)
	got, err := ReadRegistry(strings.NewReader(strings.Join(text, "")))
	if want := (Registry{Claims: []Claim{released(c, 10)}}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestIDMayCoverOffsetsAndUnknownFields(t *testing.T) {
	line := signed(`{"agent":"a","created":"2026-01-05T10:00:00+01:00","expires":"2026-01-05T10:30:00+01:00","globs":["a"],"x":[1]}`)
	got, err := ReadRegistry(strings.NewReader(line))
	if err != nil || len(got.Claims) != 1 || !got.Claims[0].Created.Equal(minute(0)) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestDamagedLines(t *testing.T) {
	good := lines(t, claim("alice", 0, 30, "a"))
	for cause, line := range map[string]string{
		"not a JSON object":      "<<<<<<< HEAD\n",
		"not valid JSON":         good[:40] + "\n",
		"no id":                  `{"agent":"bob"}` + "\n",
		"does not match":         strings.Replace(good, "alice", "bob", 1),
		"a claim needs":          signed(`{"agent":"bob"}`),
		"a release needs":        signed(`{"type":"release"}`),
		`"globs" cannot be`:      signed(`{"globs":"a"}`),
		"not a time with a zone": signed(`{"created":"2026-01-05T09:00:00"}`),
		"16 MiB":                 strings.Repeat("x", maxLine+1<<20) + "\n",
	} {
		got, err := ReadRegistry(strings.NewReader("\n" + line + good))
		if err != nil || len(got.Claims) != 1 || len(got.Skipped) != 1 ||
			!strings.HasPrefix(got.Skipped[0], "line 2: ") || !strings.Contains(got.Skipped[0], cause) {
			t.Errorf("%s: got %+v, %v", cause, got, err)
		}
		if _, err := ReadRegistry(strings.NewReader(line)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s, alone in a file: got the error %v", cause, err)
		}
	}
	got, err := ReadRegistry(strings.NewReader(good + strings.Repeat("junk\n", maxSkips+7)))
	if err != nil || len(got.Skipped) != maxSkips || got.MoreSkipped != 7 {
		t.Errorf("got %d skipped lines and %d more, %v", len(got.Skipped), got.MoreSkipped, err)
	}
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}

func TestSizeLimit(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "sparse"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := file.Truncate(maxFile + 1); err != nil {
		t.Fatal(err)
	}
	_, errRegistry := ReadRegistry(file)
	_, errMerges := ReadMerges(file)
	_, errStream := ReadRegistry(zeros{})
	for _, err := range []error{errRegistry, errMerges, errStream} {
		if !errors.Is(err, errTooLarge) {
			t.Errorf("got the error %v", err)
		}
	}
	if offset, _ := file.Seek(0, io.SeekCurrent); offset != 0 {
		t.Errorf("%d bytes were read before the refusal", offset)
	}
}

func TestReadErrorIsNotTheEnd(t *testing.T) {
	broken := errors.New("broken")
	failAfter := func(text string) io.Reader { return io.MultiReader(strings.NewReader(text), iotest.ErrReader(broken)) }
	if _, err := ReadRegistry(failAfter(lines(t, claim("alice", 0, 30, "a")))); !errors.Is(err, broken) {
		t.Errorf("registry: got the error %v", err)
	}
	if _, err := ReadMerges(failAfter(`{"agent":"a","files":[]}` + "\n")); !errors.Is(err, broken) {
		t.Errorf("merges: got the error %v", err)
	}
}

func FuzzReadRegistry(f *testing.F) {
	f.Add(lines(f, released(claim("alice", 0, 30, "src/**"), 10), claim("bob", 0, 1, "../a")))
	f.Add(`{"agent":"a","created":"2026-01-05T10:00:00+01:00","expires":"2026-01-05T10:30:00Z","globs":["a"]}`)
	f.Add(`{"at":"2026-01-05T09:00:00Z","claim_id":"x","type":"release"}`)
	f.Add("\xff\xfe{\x00")
	f.Fuzz(func(t *testing.T, text string) {
		// Signing the input takes it past the check of its id, which no mutation would survive.
		first, err := ReadRegistry(strings.NewReader(text + "\n" + signed("{"+strings.TrimPrefix(text, "{"))))
		if err != nil {
			return
		}
		second, err := ReadRegistry(strings.NewReader(lines(t, first.Claims...)))
		if err != nil || len(second.Skipped) > 0 {
			t.Fatalf("what was read cannot be written and read again: %v %v", err, second.Skipped)
		}
	})
}

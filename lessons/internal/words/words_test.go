package words

import (
	"slices"
	"strings"
	"testing"
)

// Caches hold these terms: if one has to change, raise cacheVersion in package lessons.
func TestTerms(t *testing.T) {
	for text, want := range map[string]string{
		"Why would the limiter panic?":    "limit panic",
		"It doesn’t; we'll try Bob's.":    "tri bob",
		"'quoted' rate-limit ctx.User":    "quot rate limit ctx user",
		"refreshAccessToken":              "refreshaccesstoken refresh access token",
		"retry_with_backoff":              "retrywithbackoff retri backoff",
		"HTTPServer URLs __init__ _":      "httpserver http server url init",
		"sha256 404":                      "sha256 sha 256 404",
		"Ёлки и кэша, мой":                "елк кэш",
		"Café cafe\u0301 Straße Łódź":     "cafe cafe strass lodz",
		"ΟΔΌΣ οδός":                       "οδοσ οδοσ",
		"ＡＢＣ ﬁle":                         "abc file",
		"清除缓存":                            "清 清除 除 除缓 缓 缓存 存",
		"Goのデータ":                          "go のデ デー ータ",
		"ﾃﾞｰﾀ":                            "デー ータ",
		"캐시를 값":                           "캐시 시를 값",
		"\xff \u0301 ⚠️ bad\x00bytes\xc3": "bad byte",
	} {
		var got []string
		for term := range new(Analyzer).Terms(text) {
			got = append(got, term.Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestOffsets(t *testing.T) {
	got := slices.Collect(new(Analyzer).Terms("the cat 缓存"))
	want := []Term{{"cat", 4}, {"缓", 8}, {"缓存", 8}, {"存", 11}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestEncodedDataIsOneTerm(t *testing.T) {
	if got := slices.Collect(new(Analyzer).Terms(strings.Repeat("aB3", 1000))); len(got) != 1 {
		t.Errorf("got %d terms", len(got))
	}
}

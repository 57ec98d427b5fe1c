package lessons

import (
	"math"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/git-dibs/git-dibs/lessons/internal/words"
)

func TestSearchRanksFirst(t *testing.T) {
	l := newLibrary(t, "own")
	for _, lesson := range []Lesson{
		{Slug: "limiter", Title: "rate-limit middleware must register after auth", Body: "The limiter reads ctx.User set by the auth guard. Registering it earlier panics."},
		{Slug: "why", Title: "Why does the build fail?", Body: "Why does the linker do that? The error rate is high."},
		{Slug: "nil", Title: "Nil maps", Tags: []string{"gotchas"}, Body: "Writing to one is a panic."},
		{Slug: "camel", Title: "Sessions", Body: "Call refreshAccessToken first."},
		{Slug: "snake", Title: "Flaky network", Body: "Use retry_with_backoff."},
		{Slug: "prose", Title: "Sessions", Body: "Retry, with backoff."},
		{Slug: "ru", Title: "Сборка", Body: "После обновления нужна очистка кэша."},
		{Slug: "fr", Title: "Déploiement", Body: "L'été, le cafe\u0301 est fermé."},
		{Slug: "zh", Title: "部署", Body: "更新后必须清除缓存才能生效。"},
		{Slug: "ja", Title: "注意", Body: "デプロイの前にRedisのキャッシュを削除する。"},
	} {
		writeLesson(t, l.Folders[0], lesson)
	}
	for query, want := range map[string]string{
		"why does the rate limiter panic": "limiter",
		"gotcha":                          "nil",
		"access token":                    "camel",
		"refreshAccessToken":              "camel",
		"refreshaccesstoken":              "camel",
		"refresh_access_token":            "camel",
		"retry_with_backoff":              "snake",
		"retryWithBackoff":                "snake",
		"кэш":                             "ru",
		"ОБНОВЛЕНИЕ":                      "ru",
		"deploiement":                     "fr",
		"café":                            "fr",
		"été":                             "fr",
		"缓存":                              "zh",
		"缓":                               "zh",
		"キャッシュ":                           "ja",
		"ﾃﾞﾌﾟﾛｲ":                          "ja",
		"redis":                           "ja",
		`"linker" AND (*`:                 "why",
		"linker linker linker gotcha":     "why",
		"linker gotcha gotcha gotcha":     "nil",
	} {
		if got := search(t, l, query); len(got) == 0 || got[0].Slug != want {
			t.Errorf("%q found %q, want %s first", query, places(got), want)
		}
	}
	for _, query := range []string{"", "?!", "why does the", "zebra", "シート"} {
		if got := search(t, l, query); got != nil {
			t.Errorf("%q found %s", query, places(got))
		}
	}
	if hits, _ := l.Search("sessions", 1); len(hits) != 1 {
		t.Errorf("a limit of 1 gave %d hits", len(hits))
	}
}

func TestScoreIsBM25(t *testing.T) {
	l := newLibrary(t, "own")
	writeLesson(t, l.Folders[0], Lesson{Slug: "a", Title: "cat", Body: "the cat dog"})
	writeLesson(t, l.Folders[0], Lesson{Slug: "b", Title: "dog"})
	hits, err := l.Search("cat cats", 0)
	check(t, err)
	// Typed twice, in one lesson of two, where it is 3 of 4 terms; the mean length is 3.
	want := 2 * math.Log(2) * 3 * 2.5 / (3 + 1.5*(0.25+0.75*4/3))
	if len(hits) != 1 || math.Abs(hits[0].Score-want) > 1e-9 {
		t.Errorf("got %+v, want a score of %v", hits, want)
	}
}

func snippetOf(query, body string) string {
	var analyzer words.Analyzer
	return newQuery(analyzer.Terms(query)).snippet(&analyzer, body)
}

func TestSnippet(t *testing.T) {
	filler := strings.Repeat("lorem ipsum\n", 40)
	for _, tt := range []struct{ query, body, prefix, holds, suffix string }{
		{"cache", "Short\n\nbody.", "Short body.", "", "body."},
		{"absent", filler, "lorem ipsum", "", "m…"},
		{"cache", "Caches first. " + filler, "Caches", "", "m…"},
		{"cache", filler + "Last, caches.", "…", "", " Last, caches."},
		{"stale cache", "cache cache cache " + filler + "a stale cache " + filler, "…", "ipsum a stale cache lorem", "m…"},
		{"缓存", strings.Repeat("文字", 99) + "缓存" + strings.Repeat("文字", 99), "…", "字缓存文", "…"},
	} {
		got := snippetOf(tt.query, tt.body)
		if !strings.HasPrefix(got, tt.prefix) || !strings.Contains(got, tt.holds) || !strings.HasSuffix(got, tt.suffix) {
			t.Errorf("%q: got %q", tt.query, got)
		}
	}
}

func FuzzSnippet(f *testing.F) {
	f.Add("cache", strings.Repeat("lorem ipsum ", 30)+"cache")
	f.Add("缓存", strings.Repeat("缓存ﾃﾞ", 60))
	f.Add("don't", strings.Repeat("l'e\u0301te\u0301 HTTPServer2 кэша _'’ ", 12))
	f.Fuzz(func(t *testing.T, query, body string) {
		got := snippetOf(query, strings.ToValidUTF8(body, "?"))
		if !utf8.ValidString(got) || strings.Contains(got, "\n") || len(got) > snippetSize+2*longestWord {
			t.Errorf("got %q", got)
		}
	})
}

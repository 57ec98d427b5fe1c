package lessons_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/git-dibs/git-dibs/lessons"
)

func Example() {
	worktree, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(worktree)

	library := lessons.Library{
		Folders: []lessons.Folder{{Dir: filepath.Join(worktree, ".dibs", "lessons"), Label: "main"}},
	}
	_, err = library.Add(lessons.Lesson{
		Title:     "rate-limit middleware must register after auth",
		Body:      "The limiter reads ctx.User set by the auth guard. Registering it earlier panics.",
		Agent:     "alice",
		CreatedAt: time.Now(),
	})
	if err != nil {
		fmt.Println(err)
		return
	}

	hits, err := library.Search("why does the rate limiter panic", 5)
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, hit := range hits {
		fmt.Printf("%s (%s, in %s)\n%s\n", hit.Lesson.Title, hit.Lesson.Agent, hit.Lesson.Worktree, hit.Snippet)
	}
	// Output:
	// rate-limit middleware must register after auth (alice, in main)
	// The limiter reads ctx.User set by the auth guard. Registering it earlier panics.
}

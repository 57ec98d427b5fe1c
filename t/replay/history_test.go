package replay

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// generatedTasks is enough for each agent to come back to its branch twice.
const generatedTasks = 3 * fleetSize

// A task is one merged pull request.
type task struct {
	Merge string
	Files []string
}

// history returns the tasks to replay. They are a real project's if a long run
// or a number of tasks is asked for, and otherwise generated.
func history(t *testing.T) []task {
	if *taskCount == 0 && !rig.Long() {
		return generateHistory()
	}
	data, err := os.ReadFile(rig.Data(t, "history/tasks.jsonl"))
	rig.Check(t, err)
	var tasks []task
	for line := range strings.Lines(string(data)) {
		var next task
		rig.Check(t, json.Unmarshal([]byte(line), &next))
		if tasks = append(tasks, next); len(tasks) == *taskCount {
			break
		}
	}
	return tasks
}

// generateHistory makes the same tasks at every run. As in a real project, many
// of them change the same few files, and most files are seldom changed.
func generateHistory() []task {
	random := rand.New(rand.NewPCG(1, 12))
	popularity := rand.NewZipf(random, 1.2, 2, 29)
	tasks := make([]task, generatedTasks)
	for i := range tasks {
		var files []string
		for range 1 + random.IntN(4) {
			n := popularity.Uint64()
			files = append(files, fmt.Sprintf("pkg%d/file%d.go", n%4, n))
		}
		slices.Sort(files)
		tasks[i] = task{Merge: fmt.Sprintf("%010x", random.Uint64()>>24), Files: slices.Compact(files)}
	}
	return tasks
}

package budget

import (
	"context"
	"errors"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/memo"
)

func endless(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

func quick(ctx context.Context) error {
	time.Sleep(time.Millisecond)
	return ctx.Err()
}

func TestEndlessStepsEndInTimeAndLeaveRoomForQuickOnes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		ctx := With(t.Context(), start, 2*time.Second)
		for range 4 {
			if err := Run(ctx, "finished", endless); !errors.Is(err, ErrSpent) {
				t.Errorf("an endless step: %v", err)
			}
		}
		if err := Run(ctx, "finished", quick); err != nil || time.Since(start) > 2*time.Second {
			t.Errorf("a quick step, %s from the start: %v", time.Since(start), err)
		}
	})
}

func TestAStepRestsAfterTwoMissesInARow(t *testing.T) {
	misses := memo.File(filepath.Join(t.TempDir(), "misses"))
	synctest.Test(t, func(t *testing.T) {
		try := func(step func(context.Context) error, want error) {
			t.Helper()
			if err := RunOrRest(With(t.Context(), time.Now(), time.Second), misses, "finished", step); !errors.Is(err, want) {
				t.Errorf("got %v, want %v", err, want)
			}
			misses.Touch(time.Now()) // the file system does not go by this clock
		}
		try(endless, ErrSpent)
		try(quick, nil)
		try(endless, ErrSpent)
		try(endless, ErrSpent)
		try(quick, errResting)
		time.Sleep(restFor)
		try(quick, nil)
	})
}

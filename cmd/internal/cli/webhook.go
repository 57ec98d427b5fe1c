package cli

import (
	"context"

	"github.com/git-dibs/git-dibs/cmd/internal/webhook"
	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
)

func webhookCommand() command {
	return command{
		name: "webhook", hidden: true,
		summary: "Post the events that are waiting for dibs.webhook",
		define: func(a *app, _ *flagSet) action {
			return func(ctx context.Context, _ []string) error {
				// Not a.open, which would use up the notices of the worktree's agent.
				b, err := board.Open(ctx, a.boardOptions())
				if err != nil {
					return err
				}
				return webhook.Of(b).Deliver(ctx, a.Now)
			}
		},
	}
}

// queueWebhooks stores the events for dibs.webhook, and starts a process to post them.
func (a *app) queueWebhooks(b *board.Board, events []lease.Event) {
	outbox := webhook.Of(b)
	added, err := outbox.Add(events)
	if added && err == nil {
		err = a.detach(b, "webhook")
	}
	if err != nil {
		outbox.Record(err)
	}
}

func (d *diagnosis) checkWebhooks(b *board.Board) {
	outbox := webhook.Of(b)
	if failure := outbox.Failure(); failure != "" && len(b.Settings().Webhooks) > 0 {
		d.add("the last post to a webhook failed: "+failure,
			"check 'git config --get-all dibs.webhook'; 'git dibs doctor --fix' only clears this report",
			func(context.Context) error { outbox.Record(nil); return nil })
	}
}

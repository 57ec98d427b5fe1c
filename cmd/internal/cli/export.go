package cli

import "context"

func exportCommand() command {
	return command{
		name:    "export",
		summary: "Print the leases as a worklease registry",
		about: `It prints the last 30 days of leases, and can be appended to a registry again and
again. A pattern that worklease cannot express is widened, with a remark.`,
		define: func(a *app, _ *flagSet) action {
			return func(ctx context.Context, _ []string) error {
				b, err := a.open(ctx)
				if err != nil {
					return err
				}
				remarks, err := b.Export(ctx, a.Stdout)
				a.remark(remarks)
				return err
			}
		},
	}
}

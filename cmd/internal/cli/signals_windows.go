package cli

import "os"

func userSignals() []os.Signal { return nil }

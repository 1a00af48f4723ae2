package run

import "textmill/corpus/internal/config"

// Config holds the options of a run.
type Config = config.Config

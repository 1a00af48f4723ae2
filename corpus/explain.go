package corpus

import (
	"context"
	"io"
	"os"

	"textmill/corpus/internal/run"
)

// Explain writes to Stdout, for a person to read, how the text of one page comes about.
// Inputs holds its URL or file, or an archive and the URL of a page in it.
func Explain(ctx context.Context, config Config) error {
	why, err := run.Explain(ctx, config)
	if err != nil {
		return err
	}
	var to io.Writer = os.Stdout
	if config.Stdout != nil {
		to = config.Stdout
	}
	return why.Print(to)
}

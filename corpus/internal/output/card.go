package output

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
)

// A card's last line is a checksum of the rest, by which a user's edit is noticed.
const cardSeal = "\n<!-- A rerun writes this card again, and keeps an edited one under another name. %08x -->\n"

func sealed(card []byte) []byte {
	return fmt.Appendf(bytes.Clone(card), cardSeal, crc32.ChecksumIEEE(card))
}

// WriteCard writes the README.md of a folder of shards. files has the shards of each split.
func (o Options) WriteCard(ctx context.Context, totals Totals, files map[string][]string) error {
	if err := o.keepEditedCard(ctx); err != nil {
		return err
	}
	return o.Store.WriteFile(ctx, o.path(cardName), sealed(o.cardText(totals, files)))
}

// keepEditedCard copies a card that is not as we wrote it. It cannot stay in
// place, since loaders would go by its list of shards and miss the new ones.
func (o Options) keepEditedCard(ctx context.Context) error {
	card, err := o.Store.ReadFile(ctx, o.path(cardName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	withoutSeal := card[:max(len(card)-len(sealed(nil)), 0)]
	if err != nil || bytes.Equal(card, sealed(withoutSeal)) {
		return err
	}
	name := o.path(fmt.Sprintf("README.edited-%08x.md", crc32.ChecksumIEEE(card)))
	if o.Warn != nil {
		o.Warn("the dataset card is written again; your edited one is now " + name)
	}
	return o.Store.WriteFile(ctx, name, card)
}

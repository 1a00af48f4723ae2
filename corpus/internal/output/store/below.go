package store

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// Below names one of our own working files under parent; name may hold slashes.
// On disk those make folders, which keeps each one small. In S3 they become dots:
// a prefix lists just as fast there, and servers that keep objects in a file
// system slow to a halt under many folders.
func Below(parent, name string) string {
	if IsRemote(parent) {
		return parent + "." + strings.ReplaceAll(name, "/", ".")
	}
	return filepath.Join(parent, name)
}

// ListBelow returns, in order, the names that were given to Below for the files under parent.
func (s *Store) ListBelow(ctx context.Context, parent string) (names []string, err error) {
	prefix, walk := filepath.Clean(parent)+string(filepath.Separator), s.Walk(ctx, parent)
	if IsRemote(parent) {
		prefix = parent + "."
		walk = s.s3.list(ctx, prefix)
	}
	entries, err := collect(walk)
	for _, entry := range entries {
		names = append(names, strings.TrimPrefix(entry.Name, prefix))
	}
	return names, err
}

// RemoveBelow deletes the files under parent.
func (s *Store) RemoveBelow(ctx context.Context, parent string) error {
	if !IsRemote(parent) {
		return os.RemoveAll(parent)
	}
	return s.s3.removeAll(ctx, parent+".")
}

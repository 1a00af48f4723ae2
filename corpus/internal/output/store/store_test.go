package store

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/minio/minio-go/v7/pkg/credentials"
)

func TestAFailedPutLeavesTheOldFileAndNothingElse(t *testing.T) {
	dir, files := t.TempDir(), New(Options{})
	name, failure := filepath.Join(dir, "a"), errors.New("out of ink")
	if err := files.WriteFile(t.Context(), name, []byte("old")); err != nil {
		t.Fatal(err)
	}
	err := files.Put(t.Context(), name, func(w io.Writer) error {
		fmt.Fprint(w, "new")
		return failure
	})
	content, _ := os.ReadFile(name)
	if left, _ := files.List(t.Context(), dir); !errors.Is(err, failure) || string(content) != "old" || len(left) != 1 {
		t.Errorf("got %v, %q and %v", err, content, left)
	}
}

func TestOnlyTheUnfinishedFilesOfOneOutputAreRemoved(t *testing.T) {
	dir, files := t.TempDir(), New(Options{})
	for _, name := range []string{".a.1" + unfinished, ".a.notes", ".b.1" + unfinished} {
		if err := files.WriteFile(t.Context(), filepath.Join(dir, name), nil); err != nil {
			t.Fatal(err)
		}
	}
	RemoveUnfinished(dir, "a.")
	if left, err := files.ListBelow(t.Context(), dir); !slices.Equal(left, []string{".a.notes", ".b.1" + unfinished}) {
		t.Errorf("got %v, %v", left, err)
	}
}

func TestABrokenTransferDoesNotPassForTheEndOfAFile(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Last-Modified", "Wed, 01 Jan 2025 12:00:00 GMT")
		w.Header().Set("Content-Length", "100")
		fmt.Fprint(w, "the first few bytes")
	}))
	defer server.Close()
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL_S3": server.URL, "AWS_REGION": "here", "AWS_ACCESS_KEY_ID": "a", "AWS_SECRET_ACCESS_KEY": "b",
	} {
		t.Setenv(name, value)
	}
	if _, err := New(Options{}).ReadFile(t.Context(), "s3://bucket/a"); err == nil || errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
	}
}

func TestTheMachinesRoleIsASourceOfKeysOnlyWhenAskedFor(t *testing.T) {
	for _, asked := range []bool{false, true} {
		hasRole := slices.ContainsFunc(keySources(Options{InstanceRole: asked}), func(source credentials.Provider) bool {
			_, isRole := source.(*credentials.IAM)
			return isRole
		})
		if hasRole != asked {
			t.Errorf("asked for: %v", asked)
		}
	}
}

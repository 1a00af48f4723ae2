package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/minio/minio-go/v7"
)

// ErrUnusable marks a failure that waiting will not mend, such as a missing bucket or refused keys.
var ErrUnusable = errors.New("cannot be used")

type s3 struct {
	client func() (*minio.Client, error)
}

func (s *s3) locate(name string) (client *minio.Client, bucket, key string, err error) {
	bucket, key, _ = strings.Cut(strings.TrimPrefix(name, remotePrefix), "/")
	if bucket == "" {
		return nil, "", "", fmt.Errorf("%s %w: it names no bucket; write s3://BUCKET/PATH", name, ErrUnusable)
	}
	client, err = s.client()
	return client, bucket, key, err
}

func (s *s3) open(ctx context.Context, name string) (File, error) {
	client, bucket, key, err := s.locate(name)
	if err != nil {
		return nil, err
	}
	object, err := client.GetObject(ctx, bucket, key, minio.GetObjectOptions{})
	if err != nil {
		return nil, explain(name, err)
	}
	if _, err := object.Stat(); err != nil { // GetObject itself makes no request.
		_ = object.Close()
		return nil, explain(name, err)
	}
	return download{object}, nil
}

// read takes one request, where open and a read take two.
func (s *s3) read(ctx context.Context, name string) ([]byte, error) {
	client, bucket, key, err := s.locate(name)
	if err != nil {
		return nil, err
	}
	body, _, _, err := minio.Core{Client: client}.GetObject(ctx, bucket, key, minio.GetObjectOptions{})
	if err != nil {
		return nil, explain(name, err)
	}
	defer body.Close()
	content, err := io.ReadAll(body)
	return content, explain(name, explainBreak(err))
}

// A download keeps a connection that breaks from passing for a file that is cut off.
type download struct{ *minio.Object }

func (d download) Read(p []byte) (int, error) {
	n, err := d.Object.Read(p)
	return n, explainBreak(err)
}

func (d download) ReadAt(p []byte, offset int64) (int, error) {
	n, err := d.Object.ReadAt(p, offset)
	return n, explainBreak(err)
}

func explainBreak(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("the connection to %s broke off; run the same command to carry on", endpoint())
	}
	return err
}

func (s *s3) stat(ctx context.Context, name string) (Entry, error) {
	client, bucket, key, err := s.locate(name)
	if err != nil {
		return Entry{}, err
	}
	if key != "" && !strings.HasSuffix(key, "/") {
		info, err := client.StatObject(ctx, bucket, key, minio.StatObjectOptions{})
		if err := explain(name, err); !errors.Is(err, fs.ErrNotExist) {
			return Entry{Name: name, Size: info.Size}, err
		}
	}
	// A folder is there when something is in it. Listing also tells a missing bucket from a missing key.
	for _, err := range s.walk(ctx, name) {
		return Entry{Name: name, Dir: true}, err
	}
	return Entry{}, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
}

func (s *s3) walk(ctx context.Context, dir string) iter.Seq2[Entry, error] {
	return s.list(ctx, strings.TrimSuffix(dir, "/")+"/")
}

// list yields the objects whose names start with dir.
func (s *s3) list(ctx context.Context, dir string) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		client, bucket, prefix, err := s.locate(dir)
		if err != nil {
			yield(Entry{Name: dir}, err)
			return
		}
		for object := range client.ListObjectsIter(ctx, bucket, minio.ListObjectsOptions{Prefix: prefix, Recursive: true}) {
			if object.Err != nil {
				yield(Entry{Name: dir}, explain(dir, object.Err))
				return
			}
			isFolderMarker := strings.HasSuffix(object.Key, "/")
			if !isFolderMarker && !yield(Entry{Name: remotePrefix + bucket + "/" + object.Key, Size: object.Size}, nil) {
				return
			}
		}
		if err := ctx.Err(); err != nil { // The listing just ends then, as if it were whole.
			yield(Entry{Name: dir}, err)
		}
	}
}

// put goes through a temporary file: with a known size and a way back to the
// start, the client can retry and needs little memory.
func (s *s3) put(ctx context.Context, name string, write func(io.Writer) error) error {
	client, bucket, key, err := s.locate(name)
	if err != nil {
		return err
	}
	spool, err := NewScratch()
	if err != nil {
		return err
	}
	defer spool.Close()
	if err := writeBuffered(spool, write); err != nil {
		return fmt.Errorf("preparing %s: %w", name, err)
	}
	size, err := spool.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	options := minio.PutObjectOptions{
		DisableContentSha256: size == 0,                       // Some servers refuse an empty object under a streaming signature.
		PartSize:             uint64(max(128<<20, size/5000)), // S3 takes 10,000 parts at most.
	}
	_, err = client.PutObject(ctx, bucket, key, io.NewSectionReader(spool, 0, size), size, options)
	return explain(name, err)
}

func (s *s3) remove(ctx context.Context, name string) error {
	client, bucket, key, err := s.locate(name)
	if err != nil {
		return err
	}
	return ignoreMissing(explain(name, client.RemoveObject(ctx, bucket, key, minio.RemoveObjectOptions{})))
}

// removeAll deletes the objects whose names start with prefix, a thousand to a request.
func (s *s3) removeAll(ctx context.Context, prefix string) error {
	client, bucket, _, err := s.locate(prefix)
	if err != nil {
		return err
	}
	var objects []minio.ObjectInfo
	for entry, err := range s.list(ctx, prefix) {
		if err != nil {
			return err
		}
		objects = append(objects, minio.ObjectInfo{Key: strings.TrimPrefix(entry.Name, remotePrefix+bucket+"/")})
	}
	results, err := client.RemoveObjectsWithIter(ctx, bucket, slices.Values(objects), minio.RemoveObjectsOptions{})
	if err != nil {
		return explain(prefix, err)
	}
	for result := range results {
		if result.Err != nil {
			return explain(prefix, result.Err)
		}
	}
	return ctx.Err()
}

// explain turns an error of S3 into one that names the file and the way out.
func explain(name string, err error) error {
	if err == nil {
		return nil
	}
	response := minio.ToErrorResponse(err)
	switch response.Code {
	case minio.NoSuchKey:
		return fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	case minio.NoSuchBucket, minio.InvalidBucketName:
		return fmt.Errorf("%s %w: there is no such bucket at %s; create it, or check AWS_ENDPOINT_URL", name, ErrUnusable, endpoint())
	case minio.AccessDenied, minio.InvalidAccessKeyID, minio.SignatureDoesNotMatch:
		return fmt.Errorf("%s %w: %s refused access (%s); %s", name, ErrUnusable, endpoint(), response.Code,
			"set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY or AWS_PROFILE, or pass --instance-role")
	}
	return fmt.Errorf("%s at %s: %w", name, endpoint(), err)
}

func endpoint() string {
	return cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"), "https://s3.amazonaws.com")
}

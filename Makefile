# make and make test need only Go. The targets below them say what else they need.
BENCHMARKS ?= ../shared/benchmarks
PLATFORMS  ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

.PHONY: textmill test race lint interop fuzz eval model languages bench dist

textmill:
	CGO_ENABLED=0 go build -trimpath -o textmill ./cmd/textmill

test:
	go test ./...

# Needs a C compiler.
race:
	go test -race ./...

# Needs golangci-lint.
lint:
	go vet -tags interop ./...
	golangci-lint run --build-tags interop ./...

# Needs temporal, rclone, chromium, and a python with datasets, pyarrow and spacy.
interop:
	go test -tags interop -count=1 -timeout 30m -run Interop ./...

# Runs every fuzz target for FUZZTIME.
FUZZTIME ?= 1m
fuzz:
	@set -e; for file in $$(grep -rl --include='*_test.go' '^func Fuzz' .); do \
	  for target in $$(sed -n 's/^func \(Fuzz[A-Za-z0-9]*\).*/\1/p' $$file); do \
	    echo "$$target"; go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) $$(dirname $$file); \
	  done; \
	done

# eval, model and bench need the benchmark pages: see docs/extraction.md.
eval:
	go run ./corpus/internal/tools/train metadata $(BENCHMARKS)
	go run ./corpus/internal/tools/train eval $(BENCHMARKS)

model:
	go run ./corpus/internal/tools/train model $(BENCHMARKS)

# Downloads lingua-go, whose tables it cuts down.
languages:
	go run ./corpus/internal/tools/languages corpus/internal/step/lang/tables

bench: textmill
	go run ./corpus/internal/tools/bench ./textmill $(BENCHMARKS)

dist:
	go run ./corpus/internal/tools/dist dist $(PLATFORMS)

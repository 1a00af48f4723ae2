//go:build race

package isolate

// The race detector reserves terabytes, which no cap on memory allows.
const raceDetector = true

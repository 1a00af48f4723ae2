//go:build race

package isolate

// raceDetector reserves terabytes, which no cap on memory allows.
const raceDetector = true

package spill

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestQueuesKeepTheirOrderThroughTheDisk(t *testing.T) {
	var (
		file   File
		queues [3]Queue
		models [3][][]byte
	)
	defer file.Close()
	random := rand.New(rand.NewPCG(1, 1))
	for step := range 30_000 {
		n := random.IntN(len(queues))
		filling := step/5000%2 == 0
		mostly := random.IntN(10) > 0
		if len(models[n]) == 0 || filling == mostly {
			item := bytes.Repeat([]byte{byte(step)}, random.IntN(1<<random.IntN(13)))
			models[n] = append(models[n], item)
			if err := file.Push(&queues[n], item); err != nil {
				t.Fatal(err)
			}
		} else if item, err := file.Pop(&queues[n]); err != nil || !bytes.Equal(item, models[n][0]) {
			t.Fatalf("step %d: popped %d bytes, want %d; %v", step, len(item), len(models[n][0]), err)
		} else {
			models[n] = models[n][1:]
		}
		q := &queues[n]
		inMemory := len(q.head) + len(q.tail)
		if q.Empty() != (len(models[n]) == 0) || inMemory > 4*blockSize+4096 {
			t.Fatalf("step %d: a queue of %d items holds %d bytes, and Empty is %v", step, len(models[n]), inMemory, q.Empty())
		}
	}
	if file.scratch == nil {
		t.Error("nothing was spilled")
	}
}

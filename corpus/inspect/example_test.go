package inspect_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"textmill/corpus/inspect"
)

const records = `{"text": "The wheel turns all day.", "language": "en", "url": "https://mill.example/wheel"}
{"text": "Das Rad steht still.", "language": "de", "url": "https://mill.example/rad"}
`

func ExampleSample() {
	corpus := inspect.Corpus{Names: []string{"-"}, Stdin: strings.NewReader(records)}
	draw, err := inspect.Sample(context.Background(), corpus, inspect.Selection{Size: 5, Languages: []string{"de"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, record := range draw.Records {
		fmt.Println(record.Line, record.Text)
	}
	// Output: 2 Das Rad steht still.
}

func ExampleSummarize() {
	corpus := inspect.Corpus{Names: []string{"-"}, Stdin: strings.NewReader(records)}
	summary, err := inspect.Summarize(context.Background(), corpus, 1)
	if err != nil {
		log.Fatal(err)
	}
	if err := summary.WriteText(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// stdin: 2 documents, 9 words, 44 B of text
	// Words a document: median 4, 80% between 4 and 5
	//
	// Languages
	//   de German     1   50.0%
	//   en English    1   50.0%
	//
	// Hosts
	//   mill.example  2    100%
	//
	// Suspicious
	//   very-short    2    100%
}

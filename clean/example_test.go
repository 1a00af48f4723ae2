package clean_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"golang.org/x/net/html/charset"

	"textmill/clean"
)

func ExampleProfile_Text() {
	fmt.Println(clean.Default.Text("The “cafÃ©”[3] opens\nat dawn; see `hours[0]`."))
	// Output: The "café" opens at dawn; see `hours[0]`.
}

func ExampleProfile_Copy() {
	dump := strings.NewReader("[1]Tide_tables for\nthe [north] quay")
	if err := clean.Lynx.Copy(os.Stdout, dump); err != nil {
		log.Fatal(err)
	}
	// Output: Tide tables for the (north) quay
}

// Text in a legacy encoding is decoded first.
func ExampleProfile_Copy_legacyEncoding() {
	src, err := charset.NewReaderLabel("windows-1252", strings.NewReader("The \x93caf\xe9\x94"))
	if err != nil {
		log.Fatal(err)
	}
	if err := clean.Default.Copy(os.Stdout, src); err != nil {
		log.Fatal(err)
	}
	// Output: The "café"
}

func ExampleProfile_Changes() {
	for _, change := range clean.Default.Changes("It’s high tide[4] now.") {
		fmt.Printf("%s: %s -> %s\n", change.Rule, change.Before, change.After)
	}
	// Output:
	// quotes: It’s -> It's
	// references: tide[4] -> tide
}

func ExampleParseProfile() {
	_, err := clean.ParseProfile("strict")
	fmt.Println(err)
	// Output: unknown profile "strict"; choose default, lynx or none
}

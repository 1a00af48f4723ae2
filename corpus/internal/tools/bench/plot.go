//go:build linux

package main

import (
	"bytes"
	"fmt"
	"math"
	"strings"
)

// extractors has each one's F1 on wcxb, from docs/extraction.md, and a speed
// that was measured apart, for a run that does not measure it.
var extractors = []struct {
	name      string
	f1, speed float64
}{
	{"textmill auto", .89, 0},
	{"textmill fast", .89, 0},
	{"go-readability", .785, 0},
	{"lynx -dump", .664, .48},
	{"trafilatura", .819, .16},
	{"rs-trafilatura", .859, .24},
	{"Resiliparse", .784, 2.6},
}

// plot draws accuracy against speed as SVG.
func plot(speeds map[string]float64) []byte {
	// Speeds from 0.1 to 16 lie on a logarithmic axis of 600 pixels, and F1s from .65 to .92 on one of 290.
	x := func(speed float64) float64 { return 70 + 600*math.Log(speed/0.1)/math.Log(160) }
	y := func(f1 float64) float64 { return 330 - 290*(f1-.65)/.27 }
	var svg bytes.Buffer
	text := func(x, y float64, attributes string, content any) {
		fmt.Fprintf(&svg, "<text x=\"%.0f\" y=\"%.0f\" %s>%v</text>\n", x, y, attributes, content)
	}
	dot := func(x, y float64, fill, stroke string) {
		fmt.Fprintf(&svg, "<circle cx=\"%.0f\" cy=\"%.0f\" r=\"6\" fill=%q stroke=%q stroke-width=\"2\"/>\n", x, y, fill, stroke)
	}
	svg.WriteString(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 700 430" font-family="sans-serif" font-size="13" fill="#333">
<title>Accuracy against speed</title><rect width="700" height="430" fill="white"/>
`)
	for _, speed := range []float64{.125, .25, .5, 1, 2, 4, 8, 16} {
		fmt.Fprintf(&svg, "<path d=\"M%.0f 30V330\" stroke=\"#e5e5e5\"/>\n", x(speed))
		text(x(speed), 348, `text-anchor="middle"`, speed)
	}
	for _, f1 := range []float64{.65, .7, .75, .8, .85, .9} {
		fmt.Fprintf(&svg, "<path d=\"M70 %.0fH670\" stroke=\"#e5e5e5\"/>\n", y(f1))
		text(62, y(f1)+4, `text-anchor="end"`, fmt.Sprintf("%.2f", f1))
	}
	text(370, 370, `text-anchor="middle"`, "pages per CPU second, with go-readability as 1")
	text(-180, 18, `text-anchor="middle" transform="rotate(-90)"`, "F1 on wcxb")
	for _, p := range extractors {
		colour := "#555"
		if strings.HasPrefix(p.name, "textmill") {
			colour = "#b3431e"
		}
		fill := "white"
		if speed, measured := speeds[p.name]; measured {
			p.speed = speed
			fill = colour
		}
		dot(x(p.speed), y(p.f1), fill, colour)
		text(x(p.speed), y(p.f1)-12, `text-anchor="middle" fill="`+colour+`"`, p.name)
	}
	dot(80, 394, "#555", "#555")
	text(92, 398, "", "speed measured in one run")
	dot(300, 394, "white", "#555")
	text(312, 398, "", "speed measured apart, or published")
	text(74, 420, "", "Every F1 comes from a run of its own. textmill's are cross-validated by host.")
	svg.WriteString("</svg>\n")
	return svg.Bytes()
}

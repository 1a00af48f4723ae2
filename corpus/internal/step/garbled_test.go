package step

import (
	"strings"
	"testing"

	"golang.org/x/net/html/charset"

	"textmill/corpus/internal/config"
	"textmill/corpus/internal/doc"
	"textmill/internal/filetype"
)

const (
	german  = "Die alte Mühle am Fluss läuft wieder, und der Müller kommt jeden Morgen zu »Fuß« über die Brücke."
	russian = "Старую мельницу на реке снова запустили прошлым летом, и теперь она работает дважды в неделю."
	thai    = "โรงสีเก่าริมแม่น้ำกลับมาเปิดใช้งานอีกครั้งเมื่อฤดูร้อนที่ผ่านมา"
	chinese = "河边的老磨坊经过长期修缮，终于在去年夏天重新开始运转。"
	kana    = "川のそばの古い水車は、去年の夏からまた回っています。"
	czech   = "Starý mlýn u řeky je po dlouhé opravě opět v provozu a mlynář v něm mele dvakrát týdně."
	turkish = "Nehrin kıyısındaki eski değirmen uzun bir onarımdan sonra geçen yaz yeniden çalışmaya başladı."
)

// misread takes a text that was saved in one encoding and read in another through the default steps.
func misread(t *testing.T, text, saved, read string) (*doc.Doc, *doc.Reject) {
	t.Helper()
	encoding, _ := charset.Lookup(saved)
	body, err := encoding.NewEncoder().Bytes([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	d := &doc.Doc{}
	d.SetText(string(d.Decode(body, filetype.Type{Charset: read})))
	return d, chainOf(t, config.Config{}).Run(d)
}

func TestATextIsReadRightOrRejected(t *testing.T) {
	for saved, text := range map[string]string{
		"windows-1252": german, "windows-1251": russian, "koi8-r": russian, "ibm866": russian, "windows-874": thai,
		"gbk": chinese, "shift_jis": kana, "windows-1250": czech, "iso-8859-2": czech, "windows-1254": turkish,
	} {
		for _, way := range [][2]string{
			{saved, saved}, {saved, "utf-8"}, {saved, "windows-1252"}, {"utf-8", "utf-8"}, {"utf-8", saved}, {"utf-8", "windows-1252"},
		} {
			d, reject := misread(t, text, way[0], way[1])
			isRight := reject == nil && d.Plain() == text
			isNamed := reject != nil && reject.Reason == doc.Garbled && strings.Contains(reject.Detail, "--charset")
			mayFail := way[0] != way[1]
			if !isRight && (!isNamed || !mayFail) {
				t.Errorf("%s read as %s gives %q, %v", way[0], way[1], d.Plain(), reject)
			}
		}
	}
}

func TestASoundTextIsKept(t *testing.T) {
	for name, c := range map[string]struct{ body, charset, text string }{
		"a stray byte in UTF-8":    {"‘It’s’ a caf\xe9 by the old mill.", "utf-8", "It's a caf\ufffd by the old mill."},
		"entities in ASCII":        {"Nguy&#7877;n, 1.5 &Aring; long", "iso-8859-1", "Nguyễn, 1.5 Å long"},
		"entities in legacy bytes": {"Nguy&#7877;n Du vi&#7871;t v\xe0 of&#64257;ce", "windows-1258", "Nguyễn Du viết và ofﬁce"},
		"UTF-16 without a space":   {"\xff\xfe\x34\x6c\xca\x8e", "", "水車"},
	} {
		d := &doc.Doc{}
		d.Decode([]byte(c.body), filetype.Type{Charset: c.charset})
		d.SetText(c.text)
		if reject := (garbled{}).Run(d); reject != nil {
			t.Errorf("%s: %v", name, reject)
		}
	}
}

func TestBytesThatShowAWrongCharset(t *testing.T) {
	for _, way := range [][2]string{{"utf-8", "utf-16le"}, {"utf-16be", "utf-16le"}, {"iso-2022-jp", "utf-8"}} {
		if d, reject := misread(t, "<p>The mill, 水車.", way[0], way[1]); reject == nil {
			t.Errorf("%s read as %s is kept as %q", way[0], way[1], d.Plain())
		}
	}
}

func TestOneCyrillicCodePageIsNotTakenForAnother(t *testing.T) {
	if d, reject := misread(t, russian, "koi8-r", "windows-1251"); reject == nil {
		t.Errorf("%q is kept", d.Plain())
	}
}

func TestWhatCleaningRepairsIsKept(t *testing.T) {
	if d, reject := misread(t, german, "utf-8", "windows-1252"); reject != nil || d.Plain() != german {
		t.Errorf("got %q, %v", d.Plain(), reject)
	}
}

func TestAPageIsNotLostForALittleDamageOfItsOwn(t *testing.T) {
	if _, reject := misread(t, story+" It\ufffds a comet.", "utf-8", "utf-8"); reject != nil {
		t.Error(reject)
	}
	if _, reject := misread(t, "Ñòàðóþ ìåëüíèöó íà ðåêå ñíîâà çàïóñòèëè ïðîøëûì ëåòîì.", "utf-8", "utf-8"); reject == nil {
		t.Error("a page that is all damage is kept")
	}
}

package lang

import (
	"encoding/base64"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var samples = map[string]string{
	"ar": "يصل القطار إلى المدينة في الصباح ويعود إلى القرية بعد غروب الشمس.",
	"bg": "Влакът пристига в града сутрин и се връща в селото след залез слънце.",
	"cs": "Vlak přijíždí do města ráno a po západu slunce se vrací zpět do vesnice.",
	"da": "Toget ankommer til byen om morgenen og kører tilbage til landsbyen efter solnedgang.",
	"de": "Der Zug erreicht die Stadt am Morgen und kehrt nach Sonnenuntergang ins Dorf zurück.",
	"el": "Το τρένο φτάνει στην πόλη το πρωί.",
	"en": "The train reaches the city in the morning and returns to the village after sunset.",
	"es": "El tren llega a la ciudad por la mañana y vuelve al pueblo después de la puesta del sol.",
	"fa": "قطار صبح به شهر می\u200cرسد و پس از غروب آفتاب به روستا برمی\u200cگردد.",
	"fi": "Juna saapuu kaupunkiin aamulla ja palaa kylään auringonlaskun jälkeen.",
	"fr": "Le train arrive en ville le matin et retourne au village après le coucher du soleil.",
	"he": "הרכבת מגיעה לעיר בבוקר.",
	"hi": "रेलगाड़ी सुबह शहर पहुँचती है और सूरज ढलने के बाद गाँव लौट आती है।",
	"id": "Kereta itu tiba di kota pada pagi hari dan baru bisa kembali ke desa setelah matahari terbenam.",
	"it": "Il treno arriva in città la mattina e torna al paese dopo il tramonto.",
	"ja": "列車は朝に都市へ到着し、日没後に村へ戻る。",
	"ko": "기차는 아침에 도시에 도착한다.",
	"nl": "De trein komt 's ochtends in de stad aan en keert na zonsondergang terug naar het dorp.",
	"pl": "Pociąg przyjeżdża do miasta rano i wraca do wsi po zachodzie słońca.",
	"pt": "O comboio chega à cidade de manhã e regressa à aldeia depois do pôr do sol.",
	"ru": "Поезд прибывает в город утром и возвращается в деревню после заката.",
	"sv": "Tåget kommer till staden på morgonen och återvänder till byn efter solnedgången.",
	"sw": "Treni inafika mjini asubuhi na kurudi kijijini baada ya jua kuzama.",
	"th": "รถไฟมาถึงเมืองในตอนเช้า",
	"tr": "Tren sabah şehre varıyor ve gün batımından sonra köye geri dönüyor.",
	"uk": "Потяг прибуває до міста вранці й повертається до села після заходу сонця.",
	"vi": "Tàu hỏa đến thành phố vào buổi sáng và trở về làng sau khi mặt trời lặn.",
	"zh": "火车早上到达城市，日落以后返回村庄。",
}

func expect(t *testing.T, text, want string) {
	t.Helper()
	if got := Detect(text); got != want {
		t.Errorf("%.60q: got %q, want %q", text, got, want)
	}
}

func TestDetect(t *testing.T) {
	for code, text := range samples {
		expect(t, text, code)
		expect(t, strings.ToUpper(text), code)
		expect(t, strings.Repeat(text+"\n", 500), code)
	}
}

func TestMostOfTheTextDecides(t *testing.T) {
	times := func(n int, code string) string { return strings.Repeat(samples[code]+" ", n) }
	expect(t, times(30, "en")+times(70, "de"), "de")
	expect(t, times(35, "fr")+times(30, "es")+times(35, "fr"), "fr")
	expect(t, times(3, "ru")+times(20, "en"), "en")
	expect(t, "运行 docker compose up 命令以后，服务就会在后台启动。", "zh")
	expect(t, times(5, "zh")+"这首歌叫做「さくら」。", "zh")
}

func TestTextInNoKnownLanguageGetsNoCode(t *testing.T) {
	noise := make([]byte, 600)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for _, text := range []string{
		"", " \n", "12 345,67 €", "OK", "🙂🙂🙂", "\xff\xfe\xfd", "ሰላም ለሁሉም ሰው", "ನಮಸ್ಕಾರ ಸ್ನೇಹಿತರೆ",
		base64.StdEncoding.EncodeToString(noise),
	} {
		expect(t, text, "")
	}
}

func TestCodes(t *testing.T) {
	if got := len(Codes()); got != 75 {
		t.Errorf("%d languages", got)
	}
}

func FuzzDetect(f *testing.F) {
	f.Add(strings.Repeat("aж\xe0 я山", 40))
	codes := append(Codes(), "")
	f.Fuzz(func(t *testing.T, text string) {
		if got := Detect(text); !slices.Contains(codes, got) {
			t.Errorf("got %q", got)
		}
	})
}

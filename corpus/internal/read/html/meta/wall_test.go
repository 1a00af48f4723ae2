package meta

import (
	"strings"
	"testing"
)

// wallOf judges a page whose main text is its paragraphs, up to an aside.
func wallOf(html string) string {
	main, _, _ := strings.Cut(html, "<aside>")
	page := parse(main)
	var text []string
	for i := range page.Blocks {
		text = append(text, page.BlockText(&page.Blocks[i]))
	}
	return Wall(parse(html), strings.Join(text, "\n\n"))
}

func TestBotChecks(t *testing.T) {
	for _, html := range []string{
		`<title>Just a moment...</title><noscript>Enable JavaScript and cookies to continue</noscript>`,
		`<h1>harbour.example</h1><p>Verifying you are human. This may take a few seconds.
			<p>harbour.example needs to review the security of your connection.<p>Ray ID: 1f`,
		`<title>Access Denied</title><h1>Access Denied</h1>You don't have permission to access this page.<p>Reference #18.1f`,
		`<p>Press &amp; Hold to confirm you are a human.<div id=px-captcha></div>`,
		`<iframe src="/_Incapsula_Resource?x=1"></iframe>`,
		`<h1>Making sure you’re not a bot!</h1><p>Loading...`,
		`<h1>Sicherheitsüberprüfung</h1><p>Bitte bestätigen Sie, dass Sie kein Roboter sind.`,
		`<title>Un instant…</title><p>Nous vérifions que vous êtes humain. Cela peut prendre quelques secondes.`,
		`<h1>Вы не робот?</h1><p>Запросы с вашего устройства похожи на автоматические.`,
		`<title>安全验证</title><p>检测到异常访问，请拖动滑块完成验证。`,
		`<p>Confirmez que vous êtes un humain avec le test ci-dessous.`,
		`<p>Tafadhali subiri kidogo.<form id=challenge-form></form>`,
	} {
		if got := wallOf(html); !strings.Contains(got, "bots") {
			t.Errorf("%s: got %q", html, got)
		}
	}
}

const notice = `<p>We and our partners use cookies to store data on your device and to show personalised ads.
	<p>You can withdraw your consent at any time in the privacy settings.<p><button>Accept all</button>`

func TestConsentWalls(t *testing.T) {
	for _, html := range []string{
		"<h1>Before you continue</h1>" + notice,
		"<aside>" + notice,
		`<h1>Willkommen</h1><p>Lesen Sie wie gewohnt mit Werbung und Tracking. Ihre Zustimmung ist jederzeit widerrufbar.
			<p>Oder lesen Sie werbefrei im Abo für drei Euro im Monat, ganz ohne Weitergabe Ihrer Daten.
			<form><input type=submit value="Akzeptieren und weiter"></form>`,
		`<p>Avec votre accord, nos partenaires déposent des cookies sur votre appareil.<p><a href=/ok>Tout accepter</a>`,
	} {
		if got := wallOf(html); !strings.Contains(got, "consent") {
			t.Errorf("%s: got %q", html, got)
		}
	}
}

func TestOrdinaryPagesAreNoWalls(t *testing.T) {
	const story = "<p>The ferry is out of service until Friday, because a rope has fouled its propeller. " +
		"Divers are on their way from the mainland."
	for _, html := range []string{
		"",
		"<h1>Just a moment</h1>" + story,
		"<h1>Ferry</h1>" + story + "<aside>" + notice + notice,
		"<h1>Ferry</h1>" + story + story + notice,
		"<h1>Ferry</h1>" + story + "<noscript>Please enable JavaScript</noscript><div class=g-recaptcha></div>",
		`<h1>Are you a robot?</h1><p>Sites that see “unusual traffic” now say “verify you are human” or “checking your browser”,
			and a study finds that programs pass more often than people.
			<p>Its authors timed a thousand volunteers. Most needed ten seconds for a puzzle, and one in five gave up.
			They advise sites to limit request rates instead.`,
		`<h1>Why sites doubt us</h1><p>A site asks whether you are human when it sees unusual traffic.` + story + story,
		`<h1>Write to us</h1><p>Tick the box to show that you are not a robot.
			<p>We answer letters on working days, mostly within a week of their arrival.<textarea></textarea><div class=g-recaptcha></div>`,
		`<h1>Banners under fire</h1>
			<p>The regulator says that cookie banners which read "we use cookies" gather no valid consent for advertising.<aside>` + notice,
		"<h1>Cookie policy</h1>" + notice,
		`<h1>Cheesecake</h1><p>We use cookies for the base.
			<p>Crush them, stir in the melted butter, and press the crumbs into a tin.<aside>` + notice,
		"<title>Loading</title><p>Please enable JavaScript to use this app.",
	} {
		if got := wallOf(html); got != "" {
			t.Errorf("%s: got %q", html, got)
		}
	}
}

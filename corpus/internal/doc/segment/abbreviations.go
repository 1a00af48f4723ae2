package segment

import "strings"

// Each list has a space on both sides of every word. Abbreviations are listed without their last stop.
const (
	// prefixes never end a sentence.
	prefixes = " Mr Mrs Ms Mx Messrs Dr Drs Prof Rev Fr Hon Pres Gov Sen Rep Gen Col Lt Maj Capt Cmdr Adm Sgt Cpl Det Supt Mt Ft" +
		" e.g E.g i.e I.e cf Cf vs viz approx incl esp" +
		" Hr Hrn Dipl Ing Mag bzw bspw ca Ca vgl Vgl ggf evtl inkl exkl zzgl sog geb gem" + // German
		" z.B Z.B d.h u.a v.a z.T insb ehem dt engl lat" +
		" MM Mme Mmes Mlle Mgr Pr Ste env p.ex" + // French
		" Sra Sres Srta Dra Dña Lic Excmo Avda Av Exmo Profa Sig Sigg Dott Avv On ej" + // Spanish, Portuguese, Italian
		" dhr mevr mw mr dr drs ir ing prof bijv o.a t.ex bl.a f.eks ul św im tzw np tzv např doc mgr" + // Dutch, Nordic, Slavic
		" ул им св проф акад тов напр т.е т.к т.н см вул डॉ "

	// suffixes may end a sentence, and do so before one of the openers.
	suffixes = " St Sr Jr Inc Ltd Co Corp Bros Ave Blvd Rd Dept Univ Ph.D al Jan Feb Aug Sept Oct Nov Dec" +
		" Mio Mrd Str Jh Chr EE UU EE.UU Ud Uds гг руб тыс млн млрд др "

	// numberPrefixes do not end a sentence before a number.
	numberPrefixes = " no nos nr núm num vol vols pp fig figs eq ch chap sec art para ed op est tel ext ref rs" +
		" jan feb mar apr jun jul aug sep sept oct nov dec abs abb bd kap ziff tab pág pag cap str стр рис "

	// openers begin sentences far more often than they continue a name.
	openers = " A An The This That These Those There It Its He She They We You I His Her Their Our My Your In On At As If But And So" +
		" For When While What Why How Who However Then Now Yet After Before Some Many Most All No Not With To By From Here Each Also" +
		" Is Are Was Were Does Did Can" +
		" Der Die Das Ein Eine Er Sie Es Wir Ich Im Am Und Aber Doch Auch Dann Le La Les Il Elle Ils Nous Je Ce Un Une Mais" +
		" El Los Las En Pero Он Она Они Мы Это В На Но И "

	// German writes an ordinal with a stop. It is known by the article before it or the noun after it.
	ordinalArticles = " am im vom zum zur beim ins dem den der des die das ihr ihre ihren ihrem sein seine seinen seinem seiner jeden jeder "
	ordinalNouns    = " Januar Jänner Februar März April Mai Juni Juli August September Oktober November Dezember" +
		" Jahrhundert Jahrhunderts Auflage Platz Klasse Minute Spieltag Geburtstag Bundesliga Liga Weltkrieg "
)

func listed(list, word string) bool {
	return word != "" && strings.Contains(list, " "+word+" ")
}

package meta

import (
	"math/bits"
	"sync"
)

// A phrasebook has a list of phrases, in lower case and in many languages, for each kind of statement.
type phrasebook [][]string

// phraseKinds has a bit for each list in a phrasebook.
type phraseKinds uint

func (k phraseKinds) count() int { return bits.OnesCount(uint(k)) }

// newPhrasebook returns a function that gives a phrasebook, which is built on first use.
func newPhrasebook(lists ...string) func() phrasebook {
	return sync.OnceValue(func() (book phrasebook) {
		for _, list := range lists {
			book = append(book, splitEntries(list))
		}
		return book
	})
}

// kindsIn returns the kinds of statement that a text in lower case makes.
func (book phrasebook) kindsIn(text string) (kinds phraseKinds) {
	for i, phrases := range book {
		if containsAny(text, phrases...) {
			kinds |= 1 << i
		}
	}
	return kinds
}

func (book phrasebook) matches(text string) bool { return book.kindsIn(text) != 0 }

// botCheckPhrases are what a check for bots says.
var botCheckPhrases = newPhrasebook(
	// Prove that you are a person.
	`you are human|you are a human|you're human|you're a human|are you human|are you a human|not a robot|not a bot|are you a robot
	you were a bot|you are a bot|you are a real|you're a real|human verification|robot or human|robot check|bot check|bot verification
	humans only|real visitor|real person|ein mensch|kein roboter|kein bot|sie ein roboter|êtes humain|êtes un humain|êtes bien un
	un être humain|pas un robot|vous un robot|eres humano|es un ser humano|eres un humano|eres una persona|eres un robot|es un robot
	soy un robot|é humano|é um humano|é um robô|sou um robô|essere umano|sei umano|sei un robot|sono un robot|een mens bent|geen robot
	jesteś człowiekiem|jesteś robotem|jestem robotem|nejste robot|jste člověk|är en människa|inte är en robot|insan olduğunuzu
	robot olmadığınızı|bukan robot|anda adalah manusia|не робот|вы человек|вы, а не|ви людина|là con người|ロボットではな|ロボットではあ|人間であること|人机验证
	人機驗證|不是机器人|不是機器人|是真人|로봇이 아|사람인지|لست روبوت|أنك إنسان`,
	// Do this task.
	`complete the security|complete the captcha|solve the captcha|complete the challenge|solve the challenge|complete the action
	complete the check|solve the puzzle|solve this puzzle|press & hold|press and hold|characters you see|characters below|tick the box
	check the box|click the box|drag the slider|slide to|security check|one more step|sicherheitsüberprüfung|sicherheitsprüfung
	sicherheitsabfrage|lösen sie|kästchen|complete the test|completa el desafío|vérification de sécurité|contrôle de sécurité
	cochez la case|test ci-dessous|verificación de seguridad|comprobación de seguridad|control de seguridad|marca la casilla
	verificação de segurança|controllo di sicurezza|verifica di sicurezza|beveiligingscontrole|güvenlik kontrolü|введите символы
	пройдите проверку|проверка безопасности|安全验证|安全驗證|完成验证|拖动滑块|输入验证码|セキュリティチェック|セキュリティ確認|보안 확인|보안문자`,
	// You look like a program.
	`unusual traffic|unusual activity|suspicious activity|suspicious traffic|automated requests|automated queries|automated traffic
	automated access|automation tools|about your browser|from your network|from your computer|from your ip|from your connection
	too many requests|ungewöhnliche|automatisierte anfragen|aus ihrem netzwerk|trafic inhabituel|activité inhabituelle|trafic exceptionnel
	requêtes automat|tráfico inusual|actividad inusual|tráfego incomum|atividade incomum|traffico insolito|attività insolita
	ongebruikelijk verkeer|nietypowy ruch|подозрительн|похожи на автоматические|необычный трафик|异常流量|访问异常|异常访问|異常流量|通常と異なるトラフィック|不審なアクセス
	비정상적인`,
	// Wait while we check.
	`checking your browser|verifying your browser|checking your connection|checking if the site|security of your connection|just a moment
	one moment|will be redirected|will redirect|request is being verified|security verification|take a few seconds|takes a few seconds
	pardon our interruption|attention required|einen moment|einen augenblick|browser wird|ihrer verbindung|einige sekunden|un instant
	votre navigateur avant|de votre connexion|quelques secondes|un momento|de tu conexión|de su conexión|unos segundos|um momento
	da sua conexão|alguns segundos|della tua connessione|alcuni secondi|even geduld|cierpliwości|bir dakika|один момент|проверка браузера
	проверяем ваш браузер|несколько секунд|请稍候|請稍候|检查您的浏览器|しばらくお待ち|ブラウザを確認|잠시만 기다`,
	// You are shut out.
	`have been blocked|has been blocked|was blocked|access denied|has been denied|request unsuccessful|request rejected|url was rejected
	permission to access|unable to access|protect itself from|protect the server|zugriff verweigert|wurde blockiert|wurden blockiert
	accès refusé|été bloqué|acceso denegado|sido bloquead|acesso negado|accesso negato|toegang geweigerd|доступ запрещ|доступ ограничен
	访问被拒绝|拒绝访问|アクセスが拒否|접근이 차단`,
	// Let scripts run.
	`enable javascript|enable js|enable cookies|turn javascript on|turn on javascript|javascript and cookies|cookies and javascript
	supports javascript|disable any ad blocker|accepting cookies|aktivieren sie javascript|javascript und cookies|activez javascript
	activer javascript|javascript et les cookies|javascript y las cookies|activa javascript|habilita javascript|javascript e os cookies
	javascript e i cookie|включите javascript|启用 javascript|启用javascript|javascriptを有効|javascript を有効`,
	// Here is a reference number, or the name of the firewall.
	`ray id|incident id|reference id|reference #|support id|block reference|your ip|client ip|site owner|ddos protection|ddos-guard
	security by|protected by anubis|proof-of-work|website firewall`,
)

// consentRequests are what a site says when it asks for consent itself, and an article about that does not.
var consentRequests = newPhrasebook(
	`we use cookies|we and our|site uses cookies|site use cookies|we value your privacy|we care about your privacy|we respect your privacy
	your privacy is important|before you continue|need your consent|ask for your consent|with your consent|our use of cookies
	we would like to use|we'd like to use|our partners use|we store and|you agree to the use|you consent to|wir verwenden cookies
	wir nutzen cookies|wir setzen cookies|wir und unsere|seite verwendet cookies|website verwendet cookies|ihre zustimmung
	ihre einwilligung|ihrer einwilligung|ihrer zustimmung|deine zustimmung|mit werbung und tracking|bevor sie zu
	nous utilisons des cookies|nos partenaires|site utilise des cookies|votre consentement|votre accord|avant d'accéder|avant de continuer
	utilizamos cookies|usamos cookies|nuestros socios|utiliza cookies|tu consentimiento|su consentimiento|nossos parceiros
	seu consentimento|utilizziamo i cookie|utilizziamo cookie|usiamo i cookie|nostri partner|tuo consenso|gebruiken cookies
	gebruik van cookies|onze partners|uw toestemming|jouw toestemming|używamy plików cookie|nasi partnerzy|twojej zgody
	vi använder cookies|vi använder kakor|vi bruger cookies|vi bruker informasjonskapsler|käytämme evästeitä|používáme cookies
	používáme soubory cookie|sütiket használ|çerezleri kullan|мы используем cookie|мы используем файлы|используем куки|cookieを使用
	cookie を使用|クッキーを使用|我们使用 cookie|我们使用cookie|쿠키를 사용`,
)

// consentTopics are what a consent notice is about: cookies, agreeing, data, ads, partners, settings, subscribing, withdrawing.
var consentTopics = newPhrasebook(
	`cookie|tracking|kakor|eväste|çerez|süti|куки|クッキー|쿠키|identifier|device|gerät|appareil|dispositiv`,
	`consent|accept|agree|reject|refus|withdraw|zustimm|einwillig|akzept|ablehn|widerruf|acept|rechaz|aceit|accett|consens|toestemming
	akkoord|zgod|samtyck|samtykk|соглас|同意|동의`,
	`privacy|data|daten|donnée|datos|dados|dati|gegevens|danych|данны|confidentialit|privacidad|プライバシー|隐私`,
	`advert| ads|ad-free|werbung|werbefrei|anzeigen|publicit|publicid|anuncio|anúncio|pubblicit|reklam|реклам|広告|广告`,
	`personali|measure|audience|analy|statisti|partner|partenaire|socios|parceiros|vendor|third part|drittanbieter`,
	`settings|preference|choice|options|einstellung|auswahl|paramètre|choix|configura|preferenc|impostazion|instelling|настройк|設定`,
	`subscri|abonn|abo |suscri|assina|abbona|per month|a month|monat|par mois`,
	`at any time|any time|jederzeit|à tout moment|cualquier momento|qualquer momento|qualsiasi momento|elk moment`,
)

// agreeLabels stand on the button that gives consent.
var agreeLabels = newPhrasebook(
	`accept|agree|allow all|allow cookies|akzeptier|zustimmen|stimme zu|einverstanden|einwilligen|d'accord|acept|aceit|concordo|accett
	acconsento|akkoord|akceptuj|zgadzam|godkänn|godta|tillad|hyväksy|souhlasím|přijmout|elfogad|kabul|принять|принимаю|соглас|同意|接受|동의`,
)

// policyTitles name the pages whose content is rightly all about cookies.
var policyTitles = newPhrasebook(
	`policy|statement|about cookies|erklärung|richtlinie|politique|política|informativa|beleid|verklaring|polityka|политика|ポリシー|政策`,
)

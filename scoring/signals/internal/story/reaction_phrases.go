package story

import "github.com/vitals/vitals/scoring/signals/internal/prose"

// Each list covers English; then Spanish, Portuguese, French, German, Italian,
// Dutch, Polish and Turkish; then Russian, Hindi, Chinese, Japanese and Korean.

var corrections = prose.NewPhrases(`
	thats|its|youre wrong|incorrect; that|this is|was wrong|incorrect; ^ wrong|incorrect $; ^ wrong file|one|place|branch|function|direction|again|way
	thats|its not right|correct|it $; that|this is not right|correct|it $; that|this isnt right|correct|it $; still wrong|incorrect
	not|isnt|wasnt what i|we asked|wanted|meant|said|want|need|requested; i didnt|never ask|asked|tell|told|say|said|want|wanted you|for|to|that
	i did not ask|tell|say; you _ the wrong; youve _ the wrong; you|youve broke|broken|ignored|misunderstood|misread|forgot|missed|messed|ruined
	you didnt|havent|never do|did|fix|fixed|change|changed|answer|answered|follow|read|listen|run|ran|even|actually|update|add
	you did not do|fix|change|answer|follow|read; you were|werent supposed to; why did|would you change|delete|remove|touch|do|add|rewrite
	^ no|nope i said|asked|meant|wanted; ^ i asked for; ^ i said|meant no|not|only|dont|to|the; ^ undo|revert that|this|it $; ^ put|change it|that back; who told|asked you; you made it worse
	esta|sigue|vez mal $; no es lo que; eso no es; te pedi; no te pedi|dije; te has equivocado; te equivocaste; has roto; es incorrecto
	esta|ta|continua errado; ^ errado; nao e|foi isso|o que; nao pedi; eu pedi; voce quebrou|errou
	cest faux|incorrect; pas ce que; pas ca $; tu as casse; tu tes trompe; jai demande; je tai demande; je nai pas|jamais demande
	ist|wieder|noch falsch; ^ falsch $; stimmt nicht; nicht was ich; nicht das was; ich wollte _ nicht; hast _ kaputt; hast _ falsch*
	e|ancora sbagliato; non e quello che; ti ho|avevo chiesto; hai sbagliato|rotto; is fout|verkeerd; niet wat ik; to nie to; nie o to; ^ zle $; yanlis $; yanlis yaptin|olmus
	неправильно|неверно; не то $; не так $; я просил*; я не просил*; ты сломал*; ты ошибся; गलत है; galat hai
	不对; 错了; 不是我要; 不是我想; 不是这样; 我没让; 我没有让; 改错; 搞错; 不對; 錯了
	違います; 違う; 間違って; 間違い; そうじゃな; そうではな; 頼んでいな; 頼んでな; 틀렸; 잘못; 그게 아니; 요청한 게 아니`)

var persistingFaults = prose.NewPhrases(`
	still not|doesnt|dont|isnt|wont|cant|fails|fail|failing|broken|crashes|crashing|happening|happens|no|nothing|throws|errors|hangs
	still does|is|do not; still get|getting|gets|see|seeing|have|having|shows|showing|gives _ error|errors|same|issue|problem|no|bug|exception
	still the same; ^ same error|problem|issue|thing|result; that|it|this didnt|doesnt work|help|fix; that|it did not work|help|fix; nothing changed; ^ not working|fixed $; no luck
	sigue sin|fallando|igual|roto|dando; todavia|aun no funciona; mismo error; ainda nao funciona; continua sem|falhando|dando|igual; mesmo erro
	toujours pas; meme erreur; immer noch nicht|kaputt|der|die|das; noch immer nicht; gleiche|selbe fehler; ancora non; non funziona ancora; stesso errore
	nog steeds niet; nadal|wciaz nie; hala calismiyor; все еще не; по прежнему не; опять не; та же ошибка; всё равно не; अभी भी नहीं
	还是不; 还是没; 还是报错; 还是一样; 仍然不; 依然不; 還是不; まだ _ ない; まだ _ ません; まだエラー; 同じエラー; 直って _ ない; 여전히; 아직도`)

var reminders = prose.NewPhrases(`
	i|ive already|just told|said|gave|given|sent|answered|explained|provided|mentioned|asked; i have already told|said|given|sent|answered|provided
	i|ive told you; as|like i _ said|told|asked; how many times; you already|just asked; for the second|third|last|fourth time; i keep telling|saying|asking
	as above|before $; we|weve _ covered|discussed this|that; scroll up; my first message|line; i did mention|say|tell
	ya te _ dicho|dije|dado|di; te lo dije; te dije que; te he dicho; cuantas veces; ja _ disse|falei|passei; quantas vezes
	deja dit|donne|repondu; je tai dit; combien de fois; schon|bereits|doch _ gesagt|gegeben|geschrieben|genannt; wie oft noch|muss|soll
	gia detto|dato; ti ho detto; quante volte; al gezegd; juz mowilem|mowilam; zaten soyledim
	я же|уже сказал*|говорил*|просил*|писал*; сколько раз; पहले ही बताया; 已经说; 已经告诉; 都说了; 说过了; 说了多少; 我说过; 已經說
	言いました; 言ったよ; 言ったで; 何度も言; 何回言; さっき言; 말했잖; 썼잖; 했잖; 이미 말; 몇 번을`)

var insults = prose.NewPhrases(`
	youre|ur|thats _ useless|stupid|idiot|dumb|hopeless|incompetent|worthless|pathetic|moron|garbage
	you|this are|is useless|stupid|dumb|hopeless|incompetent|worthless|pathetic|ridiculous|infuriating; you|this are|is so|completely|totally|absolutely|an|fucking useless|stupid|idiot|dumb|ridiculous
	^ useless|idiot|moron|unbelievable $; you idiot|moron|suck; fuck|screw you|off|this; are you stupid|dumb|deaf|blind|broken
	are you even listening|reading|trying; you not listening|reading; youre not listening; you never listen; cant|can you read $; you even read|run|test|try; thanks for nothing; wrong with you
	waste|wasting|wasted _ my time; waste of time; im done with you|this; im sick|tired of you|your|repeating; fed up with you|this;
	eres _ inutil|idiota|tonto|estupido; es inutil; que no lees; no me escuchas; estoy harto|harta; perdida de tiempo
	voce e _ inutil|burro|idiota; voce nao le|ouve; perda de tempo; tes|es _ nul|inutile|stupide|idiot|con; jen ai marre; nimporte quoi
	bist _ nutzlos|dumm|unfahig|blod; ist _ nutzlos|unbrauchbar; mir reichts; horst du _ zu; zeitverschwendung
	sei _ inutile|stupido|idiota; je bent _ nutteloos|dom; jestes _ bezuzyteczny|glupi; ise yaramaz*; yeter artik; vakit|zaman kaybi
	тупой|идиот|бесполез*|издеваешься; достал|надоело; बेकार
	废物; 真没用; 太没用; 白痴; 真笨; 太蠢; 听不懂吗; 浪费时间; 受够了
	使えない $; 役立たず; いい加減に; ふざけ; 쓸모없; 멍청; 답답; 짜증`)

var partings = prose.NewPhrases(`
	do|fix|write|handle|doing _ myself; i give up; ^ forget it|this; ^ never mind $; ^ im done|out $; closing this; ask|find|get a|someone|somebody colleague|human|else
	id|ill|would _ quicker|faster; do it by hand; lo hago|hare yo; ^ dejalo|olvidalo|esquece|deixa|desisto|jabandonne|сдаюсь $; me rindo; faco sozinho|sozinha|eu; eu mesmo faco; laisse tomber; je _ faire|fais moi meme
	vergiss es; mache|mach _ selbst|selber; lascia perdere|stare; faccio da solo|sola; ^ bosver|забудь|хватит; сам|сама сделаю; сделаю сам|сама; रहने दो
	我自己来; 我自己改; 算了; もういい; 自分でやる; 自分でやり; 내가 직접; 됐어요; ^ 됐어`)

var swearing = prose.NewPhrases(`
	wtf|ffs|fuck*|shit|damn|dammit|goddamn*|ugh|argh|jesus|christ|seriously; what the hell; for gods sake
	joder|mierda|carajo|porra|merda|caralho|putain|merde|bordel|scheiße|scheisse|verdammt|cazzo|kurwa|verdomme
	блять|блядь|черт|бля|нахрен; 他妈; 卧槽; 妈的; くそ; クソ; 씨발; 젠장`)

var confusions = prose.NewPhrases(`
	what do|did you mean; what are you talking|saying; makes|made no|little sense; doesnt|dont|didnt|not make|making _ sense
	i dont|didnt understand|follow; i do not understand; im|am confused|lost; youre|are confusing|confused; ^ what|huh|eh|pardon $; ^ huh|nonsense|gibberish
	you|youre keep|kept saying|repeating|asking; you|youre _ repeating; you already|just said; you said that|you; what _ to do with; thats not an answer; answer my|the question
	no entiendo; no tiene sentido; que quieres decir; nao entendi; nao faz sentido; comprends pas; aucun sens; verstehe _ nicht; keinen sinn; was meinst du
	non capisco; non ha senso; не понимаю|понял|поняла; о чем ты; 什么意思; 看不懂; 不明白; 意味がわから; 意味不明; どういう意味; 무슨 말; 이해가 안`)

var approvals = prose.NewPhrases(`
	thanks|thank|thx|ty|cheers|perfect|lgtm|excellent|awesome|brilliant|wonderful; ^ great|nice|cool|good|beautiful|amazing $; thats great|nice|cool|good|amazing|better
	good|great|nice work|job|one; well done; looks|sounds good|great|right; that|it|this works|worked; works now|great|perfectly; that did|fixed it; makes sense; love it
	gracias|perfecto|genial|obrigado|obrigada|valeu|perfeito|otimo|merci|parfait|danke|perfekt|super|grazie|perfetto|bedankt|dzieki|dziekuje|tesekkur*
	ya|ahora|agora funciona; ca marche|fonctionne; jetzt funktioniert|geht|passt; funktioniert jetzt; спасибо|отлично|заработало; धन्यवाद|शुक्रिया
	谢谢; 謝謝; 感谢; 完美; 太好了; 可以了; ありがと; 完璧; 助かり; 動きました; 감사; 고마; 완벽`)

// "Better, but it still …" is no approval.
var reservations = prose.NewPhrases(`but|however|pero|mas|mais|aber|jedoch|но; 但是; 不过; でも; ですが; 하지만`)

var assents = prose.NewPhrases(`^ yes|yeah|yep|sure|si|sim|oui|ja|да $; go ahead; please proceed; ^ 好的; ^ はい; ^ 네`)

var refusals = prose.NewPhrases(`^ no|nope|nah|não|non|nein|nee|nie|hayır|нет|नहीं $; ^ 不是; ^ 不行; ^ いいえ; ^ いや; ^ 아니`)

// An agent's admission of a mistake. Sympathy ("sorry to hear that") is none.
var concessions = prose.NewPhrases(`
	my mistake|bad|error|fault|oversight $; i misread|misunderstood|misinterpreted; i was wrong; i made a|an mistake|error; i shouldnt have; i should not have
	sorry|apologize|apologise|apologies for|about the|my|that mistake|error|oversight|mix; right _ sorry|apologize|apologise|apologies; ^ sorry about that
	razon _ perdon*|disculp*|siento; mi error $; me equivoque; razao _ desculp*; meu erro; erro meu; raison _ desole*|pardon; mon erreur; me suis trompe
	recht _ entschuldig*|leid; mein fehler; ragione _ scus*; errore mio; mio errore; mijn fout; moj blad; моя ошибка; вы правы _ извините|простите; я ошибся
	我的错; 我弄错; 我理解错; 抱歉 _ 错; 失礼しました; 私のミス; 間違えました; 제 실수; 제가 잘못`)

var textWork = prose.NewPhrases(`
	translat*|proofread*|rephrase|reword|paraphrase|rewrite|classify|transcribe; correct|fix|check _ grammar|spelling
	traduc*|traduz*|tradui*|ubersetz*|переводи*|переведи*; 翻译; 翻訳; 번역`)

var comingMessages = prose.NewPhrases(`
	my next|following; each|every _ message|messages|sentence|sentences|line i; everything|anything|whatever|what i say|send|write|type|paste; ill|will send|give|paste; from now on
	mis siguientes|proximos; todo lo que; tudo o que; mes prochains; tout ce que; meine nachsten; alles was ich; мои следующие; 接下来; これから; 앞으로`)

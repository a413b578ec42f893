"""Word lists, all in folded form."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _forms(text: str) -> dict[str, str]:
    """Reads `base:form,form` items into a map from each form to its base."""
    items = (item.split(":") for item in text.split())
    return {form: base for base, forms in items for form in forms.split(",")}


# Other languages need only their commonest words here: the rest weigh little because they are everywhere.
STOP_WORDS = _words("""
    a about after again all also am an and any are as at be because been before being both but by can could d did do
    does doing for from had has have having he her here hers herself him himself his how i if in into is it its itself
    just ll m me might mine my myself no nor not of off on or other our ours out over re s shall she should so some
    such t than that the their theirs them themselves then there these they this those to too up us ve very was we were
    what when where which while who whom whose why will with would you your yours yourself
    aren couldn didn doesn don hadn hasn haven isn shouldn wasn weren wouldn
    cant didnt doesnt dont im ive isnt thats wasnt whats wheres whos youre u ur r wat wut ya
    oh uh um umm hey yeah ok okay lol lmao pls plz
    de del el en es la las lo los mi que se un una y da e eu meu minha o os uma du est et je le les ma mon une
    das der ein eine ich ist mein meine und yang di aku saya ang ng sa ko
    в и как на не с у что я меня мои моя мое мою моего
    donde cual quien cuando como esta onde qual quem quando ou quel quelle wo wie wer wann apa mana siapa nerede gdzie
    где кто когда какои какая какое क्या कहाँ कौन है हैं का की के में
""")

# The same for scripts without spaces. They are cut out of a run, so each is long enough not to be part of a word.
STOP_PHRASES = _words("""
    哪里 哪裡 什么 什麼 怎么 怎麼 ですか でした ました だっけ です ます どこ 어디 뭐야 뭐였지
    ที่ไหน อยู่ อะไร เมื่อไหร่ ฉัน ของ ครับ ค่ะ
""")

# Single characters that carry grammar alone. They still count as half of a pair.
STOP_CHARACTERS = frozenset("的了吗嗎呢吧啊是我你他她它们們在有个個这這那什么麼和就也都私僕俺何")

# The speaker's words for themselves.
FIRST_PERSON = _words("""
    i im ive me my mine myself we our mi mis yo eu meu minha meus minhas je mon ma mes ich mein meine meinen mio mia
    aku saya ko benim moj moja я меня мне мои моя мое мою моего моеи 내 제 나 나는 내가
""")
FIRST_PERSON_UNSPACED = ("我", "私", "僕", "俺", "ฉัน", "ผม")

# What a stemmer cannot undo: irregular forms, and chat's short ones.
BASE_FORMS = _forms("""
    become:became begin:began,begun bite:bitten break:broke,broken bring:brought build:built buy:bought catch:caught
    choose:chose,chosen come:came dig:dug draw:drew,drawn drink:drank,drunk drive:drove,driven eat:ate,eaten
    fall:fell,fallen feed:fed feel:felt fight:fought find:found fly:flew,flown forget:forgot,forgotten
    freeze:froze,frozen get:got,gotten give:gave,given go:went,gone,goes,gonna grow:grew,grown hang:hung hear:heard
    hide:hid,hidden hold:held keep:kept know:knew,known lead:led leave:left lend:lent lose:lost make:made mean:meant
    meet:met pay:paid ride:rode,ridden run:ran say:said see:saw,seen sell:sold send:sent shoot:shot sing:sang,sung
    sink:sank,sunk sit:sat sleep:slept slay:slew,slain speak:spoke,spoken spend:spent stand:stood steal:stole,stolen
    swim:swam take:took,taken teach:taught tell:told think:thought throw:threw,thrown wake:woke wear:wore,worn win:won
    write:wrote,written want:wanna
    child:children,kid,kids,childhood man:men woman:women foot:feet tooth:teeth mouse:mice wolf:wolves elf:elves
    knife:knives thief:thieves mother:mom,mum,mama,mommy father:dad,daddy,papa grandmother:grandma,granny
    grandfather:grandpa brother:bro sister:sis family:fam favorite:fav,fave,favs,faves,favourite,favourites
    birthday:bday color:colour,colours picture:pic,pics,photo,photos level:lvl tomorrow:tmrw,tmr people:ppl
    boyfriend:bf girlfriend:gf dog:doggo,doggy,puppy,pup,puppies,pups cat:kitty,kitten,kittens
""")

# Words that frame a question more often than they are its subject.
FRAMING_WORDS = _words("""
    remember recall remind forget know think tell say mention talk ask describe call happen feel want need get go make
    take use like kind type sort thing something anything someone many much long often likely ever still recently
    earlier time guess please hi hello bye thanks discuss regarding besides except main currently specific
""")

# Words that place something in time, and so answer a "when".
TIME_WORDS = _words("""
    yesterday today tonight tomorrow ago last next recently week weekend month year night
    monday tuesday wednesday thursday friday saturday sunday
""")

# Players leave out the question mark.
QUESTION_OPENERS = _words("what whats wat wut where wheres when who whos why how which do does did can is are")

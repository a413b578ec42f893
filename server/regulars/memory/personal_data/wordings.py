"""The words around personal data, as players spell them in chat.

Each list runs English, Spanish, Portuguese, French, German, Indonesian, Tagalog, Russian. `_` joins the words of a
phrase, an apostrophe may be left out, and accents are ignored.
"""

# Words that are never part of a name, so they end one.
NOT_A_NAME = """
    a an the and or but so because cuz cause bc if then than that that's this these those there here it it's its is
    isn't are am was were be been being has have had do does did don't doesn't didn't can can't cant will won't would
    should i i'm i'll i've me my mine u ur you you're your yours he she he's she's him his her we us our they they're
    them their to too of in on at by for from with without near next as about into after before since until during
    like not no nope nah never nothing none idk dunno yes yeah yea ye yep yup ya ok okay k kk sure um umm uh hmm oh
    well wait what what's whats wat why how who where when which wbu hbu btw tho though rn now today tonight tomorrow
    yesterday again also just only really very super kinda pretty still already always ever even all any some every
    each more most much many other another same different own one lol lmao xd haha hahaha hehe omg bruh bro dude fr
    ngl tbh jk pls plz please thanks thx ty sorry sry hi hey hello yo bye gtg brb gg nice cool good great bad fine
    new old big small long short hard easy fun funny weird boring dumb stupid lame trash best worst better strong weak
    secret private personal fake real wrong right down up off out over back gone dead broken banned hacked closed
    open empty full lagging laggy go goes going went get gets got getting come came make made add follow dm text call
    called named tell told ask said say says know think guess want wanna need love loves hate hates play plays playing
    live lives use used using forgot lost changed change start started starts finish finished leave left teach sucks
    kind sort maybe later soon irl everyone anyone someone something stuff thing things people friends guys min mins
    y e o pero que es soy mi tu su yo en con por para porque si muy jaja jajaja hola tengo
    eu meu minha sou mas nao sim com em muito kkk kkkk oi vc voce tenho
    et je j'ai mon ma est c'est mais pas non oui toi moi avec tres mdr salut dans
    und ich bin mein meine ist aber nicht nein ja du mit sehr auch hallo
    dan aku saya gue gw kamu tapi gak ga tidak yang di ini itu wkwk sih dong nih
    ako ko ikaw ka ay po na ba ang ng sa pero hindi oo lang
    кстати уже тоже и а но я мой моя ты не нет да в на с это очень привет
"""
# A number that one of the words above follows is an age, as in "im 12 dont judge", but not with one of these.
NOT_AFTER_AN_AGE = """
    of in on at by for from with without to into up down off out over back more most other new big small long short good
    bad different people friends guys things stuff min mins lives dead left all each every or en con por para em com
    dans avec mit di sa в на с
"""
AFTER_AN_AGE = """
    almost turning last eh huh wow actually yet as_well in_real_life in_a_week in_a_month in_a_few in_january
    in_february in_march in_april in_may in_june in_july in_august in_september in_october in_november in_december
    on_monday on_tuesday on_wednesday on_thursday on_friday on_saturday on_sunday f m male female boy girl geworden kak
    kok pa palang
"""
# "Tengo 5 años jugando" is not an age.
FOR_YEARS = "de sin aqui jugando viviendo jogando morando d'experience main lagi"
FILLERS = """
    um umm uh hmm oh ok okay k fine sure yes yeah yea yep ya well so and just only like about almost actually it's its
    it_is
    i'm i_am am mine_is mine's that's is at lol haha xd btw tho lmao pls wbu hbu
    es soy tengo e sou tenho c'est j'ai ich_bin ist aku saya po ako мне это
"""
# An NPC that says one of these speaks of itself.
FIRST_PERSON = """
    i i'm i'll my me am mi tengo cumplo vivo llamo estudio voy meu minha tenho faco fiz moro chamo estudo je j'ai
    j'habite mon ma m'appelle ich mein meine aku saya gue gw namaku umurku rumahku alamatku ako ko я мне меня мой моя
"""
POSSESSIVE = """
    my ma mah our your ur their his her mi tu su meu minha seu sua teu mon ma ton ta son mein meine dein deine
    мой моя мое твой твоя
"""
POSSESSIVE_AFTER = "ku aku saya gue gw gua kamu mu ko mo namin"
IS = "is are was it's its would_be es e eh est c'est ist lautet adalah itu ay это"

I_AM = """
    i'm i_m i_am am u_r ur you're you_are u_are i_turned i_turn i'll_be i_will_be i'll_turn turning just_turned
    i'ma_be imma_be you_turned you_turn ich_bin du_bist ich_werde ich_wurde bin мне тебе
"""
ADVERBS = """
    only just lowkey like almost nearly about actually really literally already still now also legit turning gonna_be
    going_to_be about_to_be finally not_even barely erst schon fast jetzt auch уже всего только почти скоро будет
    исполнилось solo casi ya apenas so quase ja que presque bientot baru masih udah sudah
"""
I_HAVE_YEARS = """
    tengo tienes cumplo cumpli cumplir tenho tem to_com faco fiz fazer j'ai jai g t'as tu_as j'aurai aku saya gue gw
"""
YEARS = "years year yrs yr anos anios anitos aninhos ans jahre jahren j tahun thn taun anyos taon taong лет года год"
YEARS_OLD = """
    years_old year_old yrs_old yr_old yearsold years_of_age yo y.o y/o anos_de_edad anos_de_idade jahre_alt
    taong_gulang anyos
"""
AGE = "age aged edad idade alter umur umurku umurmu usia usiaku возраст"
BORN = "born birthday bday birthdate dob birth naci nasci ne_en nee_en geboren lahir ipinanganak родился родилась"
GRADE = "grade grader grado ano serie klasse kelas классе класс"
ENGLISH_NUMBERS = """
    four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen
"""
OTHER_NUMBERS = """
    seis siete ocho nueve diez once doce trece catorce quince dieciseis diecisiete
    sete oito nove dez onze doze treze catorze quatorze quinze dezesseis dezessete
    sept huit neuf dix douze treize seize dix_sept
    sechs sieben acht neun zehn elf zwolf zwoelf dreizehn vierzehn funfzehn sechzehn siebzehn
    tujuh delapan sembilan sepuluh sebelas dua_belas tiga_belas empat_belas lima_belas sampu labing_isa labindalawa
    семь восемь девять десять одиннадцать двенадцать тринадцать четырнадцать пятнадцать шестнадцать
"""
DIGITS = "zero oh one two three four five six seven eight nine"

PHONE = """
    phone number num cell mobile tel call text txt whatsapp wa digits numero telefono celular cel llamame wsp
    telefone zap liga portable appelle nummer handynummer telefonnummer handy nomor nomer no_hp hp cp
    номер телефон звони позвони ватсап
"""
# Beside one of these, a long number is the game's.
COUNTED = """
    id code song music audio sound decal asset seed score highscore record level xp exp coins coin gold gems cash money
    robux bucks dollars points damage dmg power strength clicks kills coords coordinates price costs worth
"""
MAIL = "email e_mail mail gmail correo courriel почта имейл"
MAIL_HOSTS = "gmail googlemail yahoo hotmail outlook icloud aol proton protonmail gmx yandex"

PLATFORMS = """
    discord discrod dicord disord dizzy disc dc snapchat snap sc instagram insta ig tiktok tik_tok tt youtube yt twitch
    twitter telegram tg whatsapp facebook fb messenger skype steam xbox psn gamertag kik reddit pinterest wechat vk
    d1scord disc0rd d1sc0rd dis_cord sn4p sn4pchat 1nsta inst4 t1ktok tikt0k t1kt0k
    socials blue_app дискорд дискорде дс телеграм телега телеге тг инста инсте вк тикток тиктоке ютуб
"""
ACCOUNT = "name username user tag id handle account acc channel @ nick usuario pseudo compte akun ник"
ADD_ME = """
    add_me follow_me dm_me find_me message_me msg_me text_me friend_me hmu sub_to_me subscribe_to_me agregame
    sigueme buscame me_adiciona me_add me_segue me_chama ajoute_moi suis_moi add_mich adde_mich folg_mir folge_mir
    add_aku follow_aku add_mo_ko add_mo_ako follow_mo_ko добавь добавь_меня добавляй пиши напиши
"""
ON = "on in at en no na sur auf bei di sa в на"

PASSWORD = """
    password passwords pasword passwrd passward passwd pass pw pwd pword passcode pin login contrasena contra clave
    senha mot_de_passe mdp passwort kennwort kata_sandi sandi sandiku passwordku pwku пароль
"""
LOGINS = "roblox account acc email gmail discord phone ipad computer wifi new old real"

MY_NAME_IS = """
    my_name_is my_name's my_names name's name_is your_name_is ur_name_is me_llamo mi_nombre_es meu_nome_e meu_nome_eh
    me_chamo je_m'appelle je_mapelle mon_nom_est mon_nom_c'est ich_heiße ich_heisse mein_name_ist nama_saya nama_aku
    namaku nama_ku nama_gue pangalan_ko_ay pangalan_ko ako_si меня_зовут мое_имя
"""
FULL_NAME = """
    full_name real_name whole_name irl_name actual_name legal_name first_and_last_name name_irl name_in_real_life
    nombre_completo nombre_real nome_completo nome_real nome_verdadeiro nom_complet vrai_nom voller_name echter_name
    richtiger_name ganzer_name nama_lengkap nama_lengkapku nama_asli nama_asliku buong_pangalan tunay_na_pangalan
    полное_имя настоящее_имя фио
"""
LAST_NAME = """
    last_name lastname surname family_name middle_name apellido apellidos sobrenome nom_de_famille nachname
    familienname nama_belakang marga apelyido фамилия
"""
# So frequent that "im emma garcia" is a full name with no other sign of it.
SURNAMES = """
    smith johnson williams jones miller davis wilson anderson taylor thomas moore jackson martin lee thompson harris
    clark lewis robinson allen wright scott hill adams nelson campbell mitchell roberts carter phillips evans turner
    parker collins edwards stewart morris murphy rogers morgan cooper peterson bailey kelly howard cox richardson
    watson brooks bennett hughes sanders myers foster jenkins russell sullivan davies o'brien nguyen tran kim chen
    wang li zhang liu patel singh khan kumar ali ahmed garcia rodriguez martinez hernandez lopez gonzalez perez sanchez
    ramirez torres flores rivera gomez diaz cruz reyes morales ortiz gutierrez fernandez ruiz silva santos oliveira
    souza pereira costa ferreira alves lima rodrigues bernard dubois durand dupont moreau lefebvre muller mueller
    schmidt schneider fischer weber meyer wagner becker santoso wijaya saputra pratama bautista mendoza
    иванов иванова смирнов смирнова петров петрова кузнецов кузнецова попов попова
"""
# A name, school or street with one of these belongs to a story.
MAKE_BELIEVE = """
    magic magical wizard wizards wizardry witch witches witchcraft mage mages sorcery sorcerer spell spells arcane
    necromancy alchemy potion potions dragon dragons knight knights ninja samurai pirate hero heroes villain vampire
    demon monster fairy mermaid elf elven jedi sith assassin thief thieves bard warrior sword swords shadow dark fire
    ice frost storm blade slayer hunter wolf iron sir lord lady king queen prince princess captain master doctor mr
    mrs miss agent hogwarts royale brookhaven bloxburg clan guild castle tower dungeon kingdom mid top bot bottom
    magia magos magie zauberei sihir магии
"""

I_LIVE = """
    live lives living lived stay stays moved house home apartment address addy adress vivo vives casa direccion moro
    mora endereco j'habite habite vis adresse wohne wohnst wohnt tinggal rumah rumahku alamat alamatku nakatira bahay
    живу живешь адрес
"""
ADDRESS = "address addy adress addres direccion domicilio endereco adresse anschrift alamat alamatku tirahan адрес"
POSTCODE = "zip zipcode zip_code postcode post_code postal_code codigo_postal cep code_postal plz kode_pos индекс"
STREETS = "street streat stret avenue ave boulevard blvd road rd crescent terrace parkway pkwy highway hwy"
# Also everyday words, so they count only where a line speaks of a home or ends with them.
MAYBE_STREETS = "st lane ln drive dr court ct way place pl circle cir close trail grove gardens square loop row"
STREETS_FIRST = """
    calle avenida av avda carrera calzada paseo colonia rua travessa alameda estrada rue avenue boulevard bd allee
    impasse chemin jalan jl jln gang perumahan komplek barangay brgy purok sitio blk улица улице ул проспект проспекте
    переулок переулке
"""
FLATS = "apt apartment unit flat suite no nr numero n rt rw lot дом д кв квартира"
PARTICLES = "de del la las los da do dos das du des le van von der dela bin al san st"

I_ATTEND = """
    go_to goes_to goto going_to went_to attend attends attending study_at studies_at student_at i'm_at i'm_in i'm_from
    grade_at grader_at transferred_to estudio estudias voy estudo estuda vou vais suis gehe geh besuche bin sekolah
    sekolahku aaral nagaaral pumapasok учусь хожу
"""
SCHOOL = """
    school skool schol scool escuela colegio cole escola ecole college lycee schule sekolah sekolahku paaralan
    eskwelahan школа
"""
SCHOOL_TYPES = """
    elementary elem middle_school high_school highschool middleschool primary secondary junior_high jr_high
    intermediate grammar_school prep preparatory charter_school montessori
"""
MAYBE_SCHOOL_TYPES = "school skool middle high academy college university junior grammar ms hs"
SCHOOL_TYPES_FIRST = """
    escuela colegio instituto secundaria primaria liceo escola emef ecole college lycee gymnasium grundschule
    realschule gesamtschule sd sdn smp smpn sma sman smk mts школе школу школа гимназии гимназию лицее лицей
"""

# "I go to cooking school" names none.
KINDS_OF_SCHOOL = """
    public online summer boarding night law med medical nursing art grad graduate dance music driving sunday home local
    community culinary cooking trade business film photography beauty flight
"""

ASKS_AGE = """
    how_old hw_old your_age ur_age what_age age asl cuantos_anos que_edad tu_edad quantos_anos qnts_anos sua_idade
    quel_age ton_age wie_alt umur umurmu usia berapa_tahun ilang_taon edad сколько_лет сколько_тебе возраст
"""
ASKS_HOME = """
    where_do_you_live where_do_u_live where_u_live where_you_live where_d'you_live what_street which_street
    donde_vives onde_mora onde_voce_mora onde_vc_mora habites wo_wohnst tinggal_dimana tinggal_di_mana saan_ka_nakatira
    где_живешь где_ты_живешь
"""
ASKS_NAME = """
    your_name ur_name como_te_llamas tu_nombre seu_nome t'appelles wie_heißt wie_heisst nama_kamu namamu
    pangalan_mo тебя_зовут
"""
WHICH = """
    what what's wat wats which where where's give tell send got have cual que cuales donde dame pasame qual onde passa
    quel
    quelle ou c'est_quoi donne was wie welche welcher gib apa mana dimana berapa minta ano anong saan какой какая
    какую как где дай скинь
"""
AND_YOU = """
    wbu hbu hby u you yours y_tu e_vc e_voce et_toi und_du kamu ikaw а_ты а_тебе
"""

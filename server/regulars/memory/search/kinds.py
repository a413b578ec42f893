"""English words that a question uses for what a line says in other words: "pet" for "dog", "sick" for "flu".

They are looked up when a question is asked and are not in the index, so the lists can change freely.
"""

from regulars.memory.text import terms

_PLACES = """
    america usa canada mexico brazil argentina peru chile colombia cuba england britain uk scotland ireland france
    spain portugal italy germany austria switzerland netherlands belgium sweden norway iceland poland greece turkey
    russia egypt morocco kenya nigeria india china japan korea thailand vietnam indonesia philippines singapore
    australia zealand europe asia africa hawaii california florida texas london paris rome tokyo york island
"""
_FOODS = """
    pizza pasta spaghetti burger taco burrito sushi ramen soup stew salad rice noodle curry chicken steak beef pork
    bacon meat salmon seafood egg bread cheese sandwich fries nuggets potato vegetables veggies pancake cereal cake
"""
_PASTIMES = """
    draw paint art read write cook bake dance sing fish hike camp garden craft collect game photography music piano
    guitar yoga chess knit skate swim hobby passion
"""

# Each row: the words of a question, then those that may stand for them in a line.
_ROWS = f"""
    pet animal: dog cat bird parrot hamster rabbit bunny fish turtle snake lizard gecko horse pony frog owl fox wolf
        dragon;
    food meal dish eat snack cuisine culinary: {_FOODS} food eat cook recipe breakfast lunch dinner restaurant
        delicious;
    cook prepare recipe: {_FOODS} cook bake recipe homemade dinner;
    dessert treat sweet: cake pie cookie chocolate candy cream pudding brownie muffin donut;
    fruit: apple banana orange mango berry strawberry grape peach melon cherry lemon pineapple;
    drink beverage: tea coffee juice soda milk lemonade water smoothie boba cocoa latte beer wine ale cider;
    allergy allergic: peanut nuts gluten dairy lactose pollen;
    color: red orange yellow green blue purple pink black white brown gray grey teal;
    clothes outfit wear: shirt dress jacket coat hat shoes boots jeans hoodie cape scarf;
    appearance beauty: hair haircut nails makeup skin tattoo glasses beard;
    weapon: sword axe bow dagger spear staff wand hammer blade katana gun knife;
    armor gear: helmet shield boots gloves cloak cape chestplate;
    class role: warrior knight mage wizard archer rogue healer tank paladin ranger lesson course;
    monster enemy boss creature: dragon goblin troll orc zombie skeleton spider slime ghost demon giant wolf bandit;
    treasure loot reward: gold coins gem diamond chest ring crown;
    money cost price: gold coins gems robux cash dollars pay expensive cheap;
    buy purchase: buy order shop store;
    gift present: give gift present;
    guild clan team: guild clan team squad crew party;
    vehicle ride: car truck bike boat ship plane motorcycle scooter van;
    sport exercise workout fitness: soccer football basketball baseball volleyball tennis hockey golf swim run yoga gym
        boxing skate surf ski climb hike workout;
    outdoor nature: hike camp park trail beach mountain lake forest walk;
    instrument music song: guitar piano violin drums flute trumpet ukulele song band sing album concert listen music;
    art artistic creative: draw paint sketch sculpt pottery gallery museum photography art;
    hobby activity interest pastime: {_PASTIMES};
    relax relaxation unwind: relax unwind chill rest calm stress peaceful;
    game: play;
    family relative: mother father parent brother sister son daughter child wife husband aunt uncle cousin grandmother
        grandfather;
    parent: mother father;
    sibling: brother sister;
    friend: buddy pal bestie;
    partner relationship: boyfriend girlfriend wife husband date married single;
    job career profession occupation: work job teacher nurse doctor farmer blacksmith merchant guard engineer artist
        office company intern;
    work: job boss office shift coworker;
    study school education: school college university class major degree course exam homework student grade;
    subject: math science history english biology chemistry physics geography;
    country city travel destination trip vacation: {_PLACES} trip visit vacation abroad travel;
    visit: trip vacation travel;
    book novel: read author series book novel manga;
    movie film tv: watch cinema movie film series episode netflix anime;
    genre: fantasy comedy horror mystery romance drama thriller action rock pop jazz rap;
    sick ill illness disease health symptom: sick ill cold flu fever cough headache pain hurt doctor hospital medicine;
    injury injured hurt: hurt break sprain wound pain bruise;
    weather: rain snow sunny cold hot storm windy fog;
    celebrate celebration holiday: birthday party christmas halloween wedding anniversary festival;
    afraid fear scared: afraid fear scared terrified phobia;
    upset sad angry: upset sad angry mad annoyed disappointed cry;
    dislike hate: hate dislike gross;
    favorite prefer enjoy: love best favorite;
    recommend suggest advice: recommend suggest tip;
    goal dream: goal dream hope wish;
    start begin: start begin;
    finish complete: finish complete beat;
    name: call;
    call: name;
    age old: years turned birthday;
    live: home house town move apartment
"""

KINDS: dict[str, frozenset[str]] = {}
for _row in _ROWS.split(";"):
    _kinds, _members = map(terms, _row.split(":"))
    for _kind in _kinds:
        KINDS[_kind] = KINDS.get(_kind, frozenset()).union(_members) - {_kind}

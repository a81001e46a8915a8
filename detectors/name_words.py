"""Names that are also ordinary words, and the neighbours that tell which is meant."""

from whythread.detectors.declension import declined, derived
from whythread.detectors.stop_words import STOP_WORDS, listed

MONTHS = listed("january march april may june july august")
MODALS = listed("will may can")
_ENGLISH = listed("""
    ace admin amber angel art ash aspen assistant autumn baker ball banks basil bear bell best bill bird bishop black
    blaze bob bond booth boss bot branch bridge brook brown buck bud burns bush butler candy carol carpenter case chance
    charity chase cherry chip chuck church clay client cliff colt cook cross crystal customer dad daisy dale dash dawn
    day dean derby design designer dev doctor dot drew duke earl east ember eve faith fern field fisher flint ford
    forest foster fox frank free frost gates gene ginger glen gold good grace grant gray green grey guest guy hall hand
    harmony harry hazel head heath heather hill holly honey hope host house hunter iris ivy jack jade jay jean jimmy job
    joy key king kit knight lake lamb lance lane law lead light lily link little lock long love low major manager mark
    marketing marsh mason matt max me melody mercy miles mills mom moon mum nick norm north office olive owner page park
    parks pat patience pearl penny pepper pierce pip poppy porter post potter power price prince product project ray
    read reed rice rich river rob robin rock rod rose ruby rusty sage sales salt sandy scout sharp short skip sky small
    smart snow south speaker spring star steel sterling stone storm strong sue summer sunny support swift tab team
    unknown user victor violet wade wall ward waters weeks wells west white will willow win winter wise wolf wood woods
    wren young
""")
_SLAVIC = listed("""
    вера віра надежда надія любовь любов роза лилия лілія лев роман слава света свет майя мая марта мир мира мила поля
    тома лада ада заря воля зоря орел волк вовк мороз король кот заяц коваль мама папа тато машина корень валя
    róża jagoda malina kalina wiara nadzieja lew maja wilk król kowal lis mróz zając mama tata
""")
ORDINARY = (
    STOP_WORDS
    | MONTHS
    | MODALS
    | _ENGLISH
    | {f"{word}s" for word in _ENGLISH}
    | {form for word in _SLAVIC for form in (word, *declined(word), *derived(word))}
)

# These are not masked when they stand in a full name, as in "Dr Anna van Dijk".
PARTICLES = listed("al bin da de del della der di dr du el ibn jr la le miss mr mrs ms prof sir sr st van von пан пані")
DETERMINERS = listed("a an the my your his her its our their this that these those any each every no some")
SUBJECTS = listed("i you he she it we they there me him us them anyone anybody someone somebody everyone")
# "Will do", with its subject left out.
AFTER_A_MODAL = listed("be do not have need try check send look see get let take keep add fix ask call go update also")
BEFORE_A_PERSON = listed("""
    ask asked asking tell told telling ping pinged thanks thx thank cc hi hey hello dear bye sorry with per according
    спасибо привет спроси скажи дякую привіт спитай dzięki cześć
""")
AFTER_A_PERSON = listed("""
    said says thinks thought wants wanted told tells asked asks wrote agrees agreed suggested suggests prefers knows
    likes needs is isn't was wasn't has hasn't had doesn't didn't can't won't will would left joined
    сказал сказала говорит думает хочет считает каже сказав хоче думає mówi powiedział powiedziała chce
""")
BEFORE_A_MONTH = listed("in of since until till through during early late mid last next this every end between")
# Common in English, and words of no other language that we read.
ENGLISH_ONLY = listed("the and is are was of for with that this you it have has will not in at be said from")

"""Words that do not tell one topic from another: function words, and those that frame any decision or question."""


def listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


_ENGLISH = listed("""
    a about actually after again against all already also am an and any anything are aren't as at be because been
    before being both but by can can't choose chose chosen could couldn't decide decided decision did didn't do does
    doesn't doing don't done down each else even ever for from get go going got had has have haven't having he her
    here him his how i i'd i'll i'm i've if in instead into is isn't it it's its just let let's lets like made make
    maybe me might more most much my no nor not now of off oh ok okay on only or other our ours out over pick picked
    please rather really reason same shall she should so some something still such than that that's the their them
    then there there's these they think this those though to too up us use used uses using very want was wasn't we
    we'd we'll we're we've well went were weren't what what's when where whether which while who why will with won't
    would wouldn't yeah yes yet you you're your
""")
_RUSSIAN = listed("""
    а без бы был была были было быть будем будет буду в вам вас ведь вместо во вот все всё вы выбрал выбрала выбрали
    где да давай давайте для до его ее её если есть еще ещё же за зачем и из или им именно их к как какая какие
    какой когда который кто ли мне мной может можно мой моя мы на над нам нас наш наша наши не него нет ни но ну о
    об ок он она они оно от очень по под потому почему при про раз решение решил решила решили с со так там тебе то
    тогда того тоже только том тут ты у уже чем что чтобы эта эти это этого этот я
""")
UKRAINIAN = (
    listed("""
    або але би бо був була були було буде будемо вже ви від він вона вони воно де же замість з зі й коли котрий ми
    мене мені навіщо нема немає ні ось також теж тільки тоді тому треба хто це цей ця ці чи чому ще що щоб як яка
    який які якщо із і є їх вирішив вирішила вирішили обрав обрала обрали рішення
""")
    - _RUSSIAN
)
POLISH = (
    listed("""
    aby albo ale bardzo bez bo by być był była było będzie będziemy co czemu czy dla dlaczego gdy gdzie go ich jak
    jaki jaka jakie jednak jest jeszcze jeśli już kiedy kto która które który lub ma mam mamy mi mnie może na nad
    nam nas nasz nasza nasze nie niż od oraz po pod przez przy się są tak także te tego tej też tu tylko tym w we
    więc z za zamiast ze że żeby decyzja wybraliśmy wybrałem wybrałam zdecydowaliśmy
""")
    - _ENGLISH
)

STOP_WORDS = _ENGLISH | _RUSSIAN | UKRAINIAN | POLISH
# A name that ends in one of these was cut in the wrong place.
DANGLING = listed("a an and as at by for from in of or the to with а в для з и из на с та у і dla do i na w z")
FIRST_PERSON = listed(
    "i'm i've i'll i'd i me my mine myself я мне меня мой моя мою мои мені мене мій ja mnie mój moja moje"
)

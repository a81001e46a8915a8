"""The forms that a personal name takes in Russian, Ukrainian and Polish.

A stemmer would not do: it takes "Ирак" for "Ира", and knows no Ukrainian or Polish alternations. The forms are made
from the name's ending, with no knowledge of its gender or language, so some of them are never used.
"""

import re

# An ending, and what may stand in its place. Every rule that fits is used.
_CYRILLIC = {
    "а": "ы и е у ой ою ей ею і о ої ій",
    "га": "зі",
    "ка": "ці",
    "ха": "сі",
    "я": "и е ю ей ею і ї єю є",
    "ая": "ой ую",
    "й": "я ю ем е и єм єві ї",
    "[иыоі]й": "ого ому им ым ом ім",
    "ь": "я ю ем е и ью і еві",
    "о": "а у ом ові е і",
    "(?<=[бвгджзклмнпрстфхцчшщ])": "а у ом ем ым им е і ові еві я ю",
    "[ео]к": "ка ку ком ке",
    "ец": "ца цу цом цем це",
    "ел": "ла лу лом ле",
    "(?<=^л)ев": "ьва ьву ьвом ьве",
    "ір": "ора ору ором орові",
}
_POLISH = {
    "a": "y i ie ę ą o u",
    "[lijcz]a": "{}e",
    "ia": "i",
    "ka": "ce kiej",
    "ga": "dze",
    "ra": "rze",
    "ta": "cie",
    "da": "dzie",
    "ła": "le",
    "(?<=k)i": "iego iemu im",
    "y": "ego emu ym",
    "(?<=[bcdfghjklłmnprstwzż])": "a u owi em iem ie",
    "ek": "ka ku kowi kiem",
    "eł": "ła le łowi łem",
    "er": "ra rowi rem rze",
    "r": "rze",
    "t": "cie",
    "d": "dzie",
    "ł": "le",
    "ś": "sia siu siowi siem",
}
_OWNED = "ин ина ино ины ину ином иной иного иному иным иных ині иній ине иною"


def declined(name: str) -> set[str]:
    """Its cases. `name` is one word in lower case."""
    forms = set()
    for ending, replacements in (_POLISH if _is_latin(name) else _CYRILLIC).items():
        if found := re.search(f"(?:{ending})$", name):
            forms |= {name[: found.start()] + new.format(found[0][:1]) for new in replacements.split()}
    return {form for form in forms if len(form) > 2} - {name}


def derived(name: str) -> set[str]:
    """Forms that are a name only when capitalised: "Машин", the call "Маш", and "Iras" without its apostrophe."""
    if _is_latin(name):
        return {f"{name}s"}
    if name[-1] not in "ая" or len(name) < 3:
        return set()
    return {name[:-1] + ending for ending in (*_OWNED.split(), "ь" if name[-1] == "я" else "")}


def _is_latin(name: str) -> bool:
    return not re.search("[а-яіїєґ]", name)

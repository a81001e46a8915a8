"""Masks keys, tokens and passwords."""

import re

MASK = "[secret]"

_BY_SHAPE = re.compile(
    r"""
      -----BEGIN\ [A-Z ]*PRIVATE\ KEY[A-Z ]*----- .*? (?:-----END\ [A-Z ]*-----|\Z)
    | (?<![\w-]) (?:
        sk-[\w-]{20,} | [sr]k_(?:live|test)_\w{10,} | whsec_\w{20,} | wt_[0-9a-f]{64}
      | gh[pousr]_\w{20,} | github_pat_\w{20,} | glpat-[\w-]{16,} | hf_[A-Za-z0-9]{30,} | npm_\w{30,} | pypi-[\w-]{40,}
      | xox[a-z]-[\w-]{10,} | xapp-[\w-]{10,} | (?:AKIA|ASIA)[0-9A-Z]{16} | AIza[\w-]{30,} | ya29\.[\w-]{20,}
      | SG\.[\w-]{16,}\.[\w-]{16,} | eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,} | (?:bot)?\d{8,10}:AA[\w-]{30,}
      )
    | (?<=hooks\.slack\.com/services/)[\w/]{20,}
    """,
    re.VERBOSE | re.DOTALL,
)
_LONG_RUN = re.compile(r"[\w./-]{14}|-----")
# Whatever `_BY_PLACE` matches holds one of these.
_HINTS = ("://", "bearer", "basic", "pass", "pwd", "secret", "token", "key", "парол", "токен", "hasło")
_NAME = (
    r"password|passwd|passphrase|pwd|secret(?:[_ -]?(?:access[_ -]?)?key)?|token|api[_ -]?key|access[_ -]?key"
    r"|парол[ья]|токен|hasło"
)
_SECRET_NAME = re.compile(rf"(?:{_NAME}|authorization)$", re.IGNORECASE)
_BY_PLACE = re.compile(
    rf"""
      (?<=://) [^\s:/@]{{0,100}} : (?P<in_url>[^\s/]{{1,200}}) @
    | \b(?:bearer|basic)\ (?P<in_header>(?=[a-z]*[\d=])[\w.~+/=-]{{16,}})
    | (?:{_NAME}) ["'*]* [ \t]* [=:] \** [ \t]* (?P<mark>["']) (?P<quoted>[^\n]{{1,200}}?) (?P=mark)
    | (?:{_NAME}) = (?P<assigned>[^\s&"']+)
    | (?:{_NAME}) (?:\ (?:for|to|от|для|до|від|do)(?:\ [\w-]+){{1,3}}?)?
      (?:["'*]* [ \t]* [=:] \** [ \t]* | \ (?:is(?:\ now)?|to|это|[—–-]):?\  | \ (?!(?:{_NAME})[ :=*]))
      ["'`]? (?!\*+(?:\s|$)) (?P<told>[^\s"'`]{{6,}})
    """,
    re.VERBOSE | re.IGNORECASE,
)


def mask(text: str) -> str:
    """Most text has nothing like a secret, which is far quicker to see than to match the patterns."""
    if _LONG_RUN.search(text):
        text = _BY_SHAPE.sub(MASK, text)
    folded = text.casefold()
    return _BY_PLACE.sub(_mask_value, text) if any(hint in folded for hint in _HINTS) else text


def is_secret(key: str, value: object) -> bool:
    """Whether a field of structured data holds one, going by its name."""
    return type(value) in (str, int) and bool(_SECRET_NAME.search(key))


def _mask_value(found: re.Match[str]) -> str:
    group = next(name for name in ("in_url", "in_header", "quoted", "assigned", "told") if found[name])
    value = found[group].rstrip(".,;:)?}") if group == "told" else found[group]
    if value.startswith(MASK) or (group == "told" and not _looks_made_up(value, found[0][: -len(found[group])])):
        return found[0]
    start = found.start(group) - found.start()
    return found[0][:start] + MASK + found[0][start + len(value) :]


def _looks_made_up(value: str, lead: str) -> bool:
    """In prose, "the password is hunter2" gives one away, and "the token is expired" does not."""
    if re.search(r"(?:password|passphrase|пароль|hasło)\**\s*[:=]\**\s*$", lead, re.IGNORECASE):
        return True
    return bool(re.search(r"[\d!@#$%^&*]", value)) and (bool(re.search(r"[^\W\d]", value)) or value.isdigit())

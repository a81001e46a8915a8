"""Users' text as one line of Markdown that shows as it is, and back."""

import re

LABELS = {
    "kind": "Kind",
    "day": "Date",
    "author": "Who",
    "choice": "Choice",
    "rationale": "Why",
    "revisit_if": "Revisit",
    "failed": "Failed",
    "supersedes": "Supersedes",
    "depends_on": "Depends on",
}
RULED_OUT, BECAUSE, STATUS, QUOTE = "Ruled out", "Because", "Status", "Said"

# GitHub's marks, and Obsidian's: tags, math, comments, highlights and block ids.
_MARKS = re.compile(r"[\\`*_\[\]<>#|&~$^]|%(?=%)|=(?==)|^[-+]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")
_WRITTEN = re.compile(r"\\([!-/:-@\[-`{-~])|(<br>)|&#(\d{1,7});")


def escape(text: str) -> str:
    marked = _MARKS.sub(lambda found: f"\\{found[0]}", text).replace("\n", "<br>")
    return "".join(letter if letter.isprintable() or letter == "\u200d" else f"&#{ord(letter)};" for letter in marked)


def unescape(line: str) -> str:
    return _WRITTEN.sub(lambda found: found[1] or ("\n" if found[2] else chr(min(int(found[3]), 0x10FFFF))), line)


def slug(title: str) -> str:
    """Letters and digits only, so that no title can lead outside the folder, or be too long for a file's name."""
    return "-".join(re.findall(r"[^\W_]+", title.casefold()))[:50].strip("-") or "thread"

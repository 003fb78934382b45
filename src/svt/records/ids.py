"""Ids and people's names: what is accepted, and the slug that each becomes."""

import functools
import re
import unicodedata
from collections.abc import Iterable

from svt.errors import Refusal

_MAX_ID_LENGTH = 120
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")

# A word that no person's name holds.
_MACHINE_WORDS = re.compile(
    r"svt|cli|llms?|bots?|agents?|assistant|chatbot|robot|automation|automated|pipeline|"
    r"(chat)?gpt\w*|openai|anthropic|copilot|codex|deepseek|qwen\w*|llama\d*|mixtral|chatglm|"
    r"github|gitlab|\w*dependabot|renovate|windsurf|aider|subagent"
)
# Words in both people's and models' names. A name with no other word is taken as a model's.
_SHARED_WORDS = re.compile(
    r"claude\d*|ai|a|i|an|the|my|ci|cd|gemini\d*|gemma\d*|grok\d*|mistral|bard|kimi|devin|cursor|"
    r"opus|sonnet|haiku|fable|mythos|code|coding|pro|flash|mini|nano|ultra|max|large|small|turbo|"
    r"model|language|artificial|intelligence|google|meta|chat|script|system|jenkins|actions|"
    r"instant|preview|latest|desktop|by|[a-z]?\d+[a-z]?"
)


def slug(text: str) -> str:
    return re.sub(r"[^a-z0-9-]+", "-", text.strip().lower()).strip("-")


def checked_id(text: str, noun: str) -> str:
    """The id that a user means by `text`. It is safe as the name of a folder on any system."""
    id_ = slug(text)
    if re.search(r"[/\\]|\.\.", text):
        problem = "must not look like a path"
    elif not id_ or not text.isascii() or not text.strip().isprintable():
        problem = "must be made of ASCII letters, digits and hyphens"
    elif len(id_) > _MAX_ID_LENGTH:
        problem = f"is longer than {_MAX_ID_LENGTH} characters"
    elif _WINDOWS_DEVICES.fullmatch(id_):
        problem = "is a name that Windows reserves"
    else:
        return id_
    raise Refusal(f"the {noun} id {text!r} {problem}", "an id looks like private-member-rejected")


def tidy_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def person_slug(name: str) -> str:
    """Like `slug`, but it keeps the letters of every script."""
    folded = unicodedata.normalize("NFKC", name).lower()
    text = [
        c if unicodedata.category(c)[0] in "LMN" else "" if _is_invisible(c) else " "
        for c in folded
    ]
    return "-".join("".join(text).split())


def likeness(name: str) -> str:
    """The same for spellings that differ only in case, accents, or the order of their words."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", person_slug(name)))
    return "".join(sorted(plain.casefold().split("-")))


def _is_invisible(character: str) -> bool:
    return unicodedata.category(character) == "Cf"


@functools.lru_cache(maxsize=1024)
def checked_person(name: str) -> str:
    """A person's name, tidied. Empty names, and those of models and agents, are refused."""
    name = tidy_name(name)
    words = person_slug(name).split("-")
    if not any(character.isalpha() for character in name):
        raise Refusal("--by needs a person's name", "only a person may do this")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise Refusal(f"the name {name!r} holds a control character")
    if any(map(_MACHINE_WORDS.fullmatch, words)) or all(map(_SHARED_WORDS.fullmatch, words)):
        raise Refusal(
            f"{name!r} names a model or an agent, and only a person may do this",
            "if you are a person, give your full name",
        )
    return name


def one_of(text: str, choices: Iterable[str], what: str) -> str:
    """The choice that `text` names, in any letter case."""
    options = [str(choice) for choice in choices]
    for choice in options:
        if choice.lower() == text.strip().lower():
            return choice
    raise Refusal(f"{text!r} is not {what}", f"use one of: {', '.join(options)}")

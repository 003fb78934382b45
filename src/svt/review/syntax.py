"""Syntax highlighting for the textual notation. It does not parse, so invalid models work too."""

from rich.text import Text

from svt_adapters.model.tokens import RESERVED, Token, TokenKind, scan


def coloured(file_name: str, text: str) -> list[Text]:
    """The text's lines. A word that only the other language reserves is a plain name."""
    reserved = RESERVED[".kerml" if file_name.lower().endswith(".kerml") else ".sysml"]
    styled = Text()
    end = 0
    for token in scan(text):
        styled.append(text[end : token.start]).append(token.text, _style(token, reserved))
        end = token.end
    return list(styled.append(text[end:]).split("\n", allow_blank=True))


def _style(token: Token, reserved: frozenset[str]) -> str | None:
    """Uses the terminal's named colours, which the user's theme keeps readable."""
    if not token.is_code:
        return "green"
    if token.kind is not TokenKind.OTHER:
        return "bold blue" if token.text in reserved else None
    if token.text[0] == '"':
        return "yellow"
    if token.text[0].isdigit():
        return "cyan"
    return "magenta" if token.text != "::" and token.text[0] in "-:=<>+*/%^&|~@#?!" else None

"""Who counts as a person, and what counts as an id."""

import pytest

from svt.errors import Refusal
from svt.records.ids import checked_id, checked_person, person_slug


@pytest.mark.parametrize(
    "name",
    [
        *(
            "",
            "  ",
            "123",
            "svt",
            "svt-cli",
            "CLI",
            "claude",
            "LLM",
            "ai",
            "agent",
            "bot",
            "assistant",
        ),
        *(
            "Claude Code",
            "ChatGPT",
            "gpt-5",
            "GPT4o",
            "CI bot",
            "Claude Opus 4.1",
            "Gemini 2.5 Pro",
        ),
        *(
            "GitHub Copilot",
            "dependabot[bot]",
            "Ｃｌａｕｄｅ",
            "Clau\u200bde",
            "A.I.",
            "Tess\x1b[2J",
        ),
    ],
)
def test_models_agents_and_empty_names_are_refused(name):
    with pytest.raises(Refusal):
        checked_person(name)


@pytest.mark.parametrize(
    ("name", "slug"),
    [
        ("Claude Martin", "claude-martin"),
        ("Ai Tanaka", "ai-tanaka"),
        ("Gemma Talbot", "gemma-talbot"),
        ("测试者", "测试者"),
        ("Zoe\u0308 O'Fictional", "zoë-o-fictional"),
        ("परीक्षक", "परीक्षक"),
    ],
)
def test_people_are_accepted_in_any_script(name, slug):
    assert person_slug(checked_person(name)) == slug


@pytest.mark.parametrize(
    "text", ["../x", "a/b", "a\\b", "..", "", "---", "é", "NUL", "a\nb", "x" * 121]
)
def test_an_id_cannot_become_a_dangerous_path(text):
    with pytest.raises(Refusal, match="test case id"):
        checked_id(text, "test case")


def test_ids_that_differ_in_letter_case_are_one():
    assert checked_id(" My_Case ", "test case") == checked_id("my-case", "test case") == "my-case"

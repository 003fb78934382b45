import subprocess
import sys
from collections import Counter

import pytest

from svt.errors import Refusal
from svt.specs import rules
from svt.specs.rules import Rule

KERML, SYSML = "formal-2026-03-01", "formal-2026-03-02"


def test_rules_are_the_names_alone_on_a_line_in_the_abstract_syntax(kiln):
    assert rules.extract_rules(kiln, "kiln") == (
        Rule("kiln", "validateKilnOneDoor", "8.3.1", 2),
        Rule("kiln", "checkKilnSpecialization", "8.3.1", 2),
        Rule("kiln", "deriveKilnLoad", "8.3.1", 2),
        Rule("kiln", "validateKilnHotNotOpen", "8.3.1", 3),
    )


def test_a_rules_sentence_is_its_prose_or_else_its_ocl(kiln):
    assert [rules.rule_sentence(kiln, rule) for rule in rules.extract_rules(kiln, "kiln")] == [
        "A Kiln must have at most one Door. It may have none.",
        "A Kiln must directly or indirectly specialize Ovens::Oven",
        "The load of a Kiln is its trays.",
        "isHot implies not isOpen",
    ]


def test_a_rule_of_another_document_has_no_sentence_here(kiln):
    with pytest.raises(Refusal, match="does not define"):
        rules.rule_sentence(kiln, rules.catalogue()[0])


def test_the_catalogue_has_all_623_rules():
    assert Counter((rule.document, rule.kind) for rule in rules.catalogue()) == {
        (KERML, "validate"): 88,
        (KERML, "check"): 80,
        (KERML, "derive"): 90,
        (SYSML, "validate"): 92,
        (SYSML, "check"): 128,
        (SYSML, "derive"): 145,
    }


def test_every_rule_is_found_in_any_letter_case():
    for rule in rules.catalogue():
        assert rules.find_rule(f" {rule.name.upper()}") == rule
        assert rules.find_rule(rule.name, rule.document) == rule


def test_a_misspelt_rule_is_refused_with_near_names():
    with pytest.raises(Refusal) as refusal:
        rules.find_rule("validateNamespaceDistinguishability")
    assert refusal.value.hint.startswith("did you mean validateNamespaceDistinguishibility")


def test_a_rule_of_the_other_document_is_refused_with_its_own():
    with pytest.raises(Refusal, match=f"is in {KERML}"):
        rules.find_rule("validateTypeAtMostOneConjugator", SYSML)


def test_headings_ship_to_the_third_level_and_for_every_rule():
    assert rules.clause_title(KERML, "8.3.3.1.10") == "Type"
    assert rules.clauses(SYSML)[0] == ("1", "Scope")
    assert rules.clause_title(KERML, "7.2.5") == "Namespaces"
    assert rules.clause_title(KERML, "7.2.5.2") is None
    assert rules.clauses("unknown") == ()
    assert all(rules.clause_title(rule.document, rule.clause) for rule in rules.catalogue())


def test_the_catalogue_needs_no_pdf_library():
    code = (
        "import sys; from svt.specs import rules; rules.catalogue(); rules.clause_title('', '');"
        "print('pypdfium2' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_nothing_is_regenerated_without_every_document(kiln_pdf, tmp_path):
    with pytest.raises(Refusal, match=KERML):
        rules.regenerate(kiln_pdf.parent, tmp_path)
    assert not list(tmp_path.iterdir())

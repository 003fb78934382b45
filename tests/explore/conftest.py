"""A user with a folder of models, and no ledger."""

import shutil

import pytest

from desk import Desk

# Small grammars in the published form. The miniature tool takes `} {` for a syntax error.
KERML = """\
// Clause 1.1 Roots
RootNamespace : Namespace =
    ( ownedRelationship += Member )*

// Clause 1.2 Members
Member : Membership =
      'class' ( declaredName = NAME )? ( SPECIALIZES general = [QualifiedName] )? Body
    | 'feature' NAME '=' value = Sum ';'  { isVariable = true }
SPECIALIZES = ':>' | 'specializes'
Body = ';' | '{' Member* '}'
QualifiedName = ( NAME '::' )* NAME
Sum = Operand '+' Sum | DECIMAL_VALUE
Operand = Sum
Orphan = 'orphan'
"""
SYSML = """\
// Clause 2.1 Roots
RootNamespace = Part*
Part = isAbstract ?= 'abstract'? 'part' NAME? ( '=' Sum )? ( ';' | '{' Part* '}' )
"""


@pytest.fixture
def grammar_folder(tmp_path):
    (folder := tmp_path / "release" / "bnf").mkdir(parents=True)
    (folder / "KerML-textual-bnf.kebnf").write_text(KERML)
    (folder / "SysML-textual-bnf.kebnf").write_text(SYSML)
    return folder.parent


@pytest.fixture
def user(tmp_path, monkeypatch):
    """`mini` is faithful. `picky` refuses `part fussy`, `abstract part` and form feeds."""
    (folder := tmp_path / "home").mkdir()
    monkeypatch.chdir(folder)
    desk = Desk(folder, tmp_path / "config.toml")
    desk.env["SVT_ROOT"] = None
    desk.declare("mini")
    desk.declare("picky", "picky")
    return desk


@pytest.fixture
def vehicle(user, shared):
    source = shared / "omg-examples/sysml/src/examples/Vehicle Example"
    return shutil.copytree(source, user.root / "vehicle")

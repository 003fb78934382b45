import hashlib

import pytest

from svt.specs.editions import editions
from svt.specs.pdf import Spec
from tiny_pdf import SCAN, write_pdf

COVER = """Kiln Language™ (KL)
Version 1.0
____________________
OMG Document Number: formal/2099-01-01
Date: January 2099"""

PAGES = [
    """# 1 Scope
This document defines kilns. A kiln must have a door.
# 7 Description
(Informative)
# 7.1 Doors
If a door is locked, then it is not open. A non-ceramic tray must be cooled
before it is stacked. The potter's mark is "final"—that is, it stays. A shelf is a load-
bearing part. Trays come in two kinds:
• Flat trays (see 8.3.1 ).
• Deep trays, which hold a glaze
## Hinges
A hinge joins a door to a kiln, and every firing""",
    """ends with the door shut. A kiln must have a door.
# 8 Metamodel
# 8.3 Abstract Syntax
# 8.3.1 Kiln
trays : Tray [0..*] The trays of the kiln. A kiln cannot hold itself.
Constraints
validateKilnOneDoor
A Kiln must have at most one Door. It may have none.
door->size() <= 1
checkKilnSpecialization
A Kiln must directly or indirectly specialize
Ovens::Oven
specializesFromLibrary('Ovens::Oven')
deriveKilnLoad""",
    """The load of a Kiln is its trays.
load = trays
validateKilnHotNotOpen
isHot implies not isOpen
# 8.3.10 Tray
A tray must not be stacked while wet. Its rim is at least 25 mm high.
# 8.4 Semantics
validateKilnOneDoor
A firing takes time.""",
    SCAN,
    """# A Annex: Glazes
(Informative)
# A.1 Colours
Cobalt gives a blue glaze.
# A.2 Safety (Normative)
Lead shall be labelled.
# Index
Glaze, see colours.""",
]


@pytest.fixture(scope="session")
def kiln_pdf(tmp_path_factory):
    path = tmp_path_factory.mktemp("kiln") / "kiln.pdf"
    return write_pdf(path, PAGES, front=[COVER, "All rights reserved."])


@pytest.fixture(scope="session")
def kiln(kiln_pdf):
    return Spec.open(kiln_pdf)


@pytest.fixture(scope="session")
def published_pdfs(spec_pdfs):
    """The path of each published edition, by id."""
    paths = {hashlib.sha256(p.read_bytes()).hexdigest(): p for p in spec_pdfs.glob("*.pdf")}
    wanted = [edition for edition in editions() if edition.url]
    if missing := [edition.id for edition in wanted if edition.sha256 not in paths]:
        pytest.skip(f"SVT_SPEC_DIR lacks {', '.join(missing)}")
    return {edition.id: paths[edition.sha256] for edition in wanted}


@pytest.fixture(scope="session")
def published(published_pdfs):
    return {id_: Spec.open(path) for id_, path in published_pdfs.items()}

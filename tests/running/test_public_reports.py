"""Each model that restates a public bug report is a plain case, with the value that is right."""

import pytest

from slowness import slow
from svt.toolchain.cache import cache_folder

pytestmark = pytest.mark.xdist_group("real")

TOOLS = ("opensysml", "pilot-implementation", "sysml-toolkit-sdk")
PASSED, FAILED, UNFIT = "passed", "failed", "inapplicable"
ALL, ONLY_OPENSYSML = (PASSED,) * 3, (PASSED, UNFIT, UNFIT)


def redefines(target, *subjects):
    checks = [{"subject": subject, "targets": [target]} for subject in subjects]
    return {"method": "reference-resolution", "resolves": checks}


def value(subject, expression, expected):
    asked = {"subject": subject, "expression": expression, "expected": expected}
    return {"method": "constraint-eval", **asked}


def verdict(subject, expected):
    return {"method": "requirement-verdict", "subject": subject, "expected": expected}


def states(subject, *events, **stated):
    return {"method": "state-execution", "subject": subject, "events": list(events), **stated}


def action(subject, **values):
    return {"method": "action-execution", "subject": subject, "values": values}


def facts(*stated):
    return {"method": "export-facts", "facts": list(stated)}


ASSIGNMENT = "Museum::Admit::@IfActionUsage::@parameter2::@AssignmentActionUsage(visitors)"
REPORTS = [
    (
        "sibling-redefinitions",
        redefines("Orchestra::Ensemble::players", "Orchestra::duo::@0", "Orchestra::duo::@1"),
        ALL,
    ),
    (
        "same-name-redefinition",
        redefines(
            "Shipping::Catalogue::Crate::marking",
            "Shipping::outerBox::marking",
            "Shipping::outerBox::innerBox::marking",
        ),
        ALL,
    ),
    ("root-short-name", {"expected": "accepted"}, (PASSED, FAILED, PASSED)),
    (
        "import-without-visibility",
        {"expected": "rejected", "phase": "syntax", "places": ["model.sysml:5"]},
        (PASSED, PASSED, FAILED),
    ),
    ("integer-division", value("Bakery", "loavesEach", "3.5"), (PASSED, PASSED, UNFIT)),
    (
        "unnamed-transition-ends",
        states("Laundry::Washer", expected=["filling", "rinsing", "spinning"]),
        ONLY_OPENSYSML,
    ),
    (
        "entry-succession-kind",
        facts("Railway::Barrier::@SuccessionAsUsage(raised) kind SuccessionAsUsage"),
        ALL,
    ),
    (
        "text-round-trip-assign",
        {
            "method": "interchange-cycle",
            "via": "json",
            "expected": "lossless",
            "facts": [
                "Museum::Admit::@IfActionUsage::@parameter1 value <(Museum::Admit::visitors, 100)",
                f"{ASSIGNMENT} assigns Museum::Admit::visitors",
                f"{ASSIGNMENT} value +(Museum::Admit::visitors, 1)",
            ],
        },
        (FAILED, PASSED, UNFIT),
    ),
    ("satisfy-verdict", verdict("Airline::desk::heavyCheck", "fail"), ONLY_OPENSYSML),
    ("satisfy-verdict", verdict("Airline::desk::lightCheck", "pass"), ONLY_OPENSYSML),
    (
        "state-and-action-runs",
        states("Laundry::Cycle", "Lid", expected=["washing", "soak", "paused"]),
        ONLY_OPENSYSML,
    ),
    (
        "state-and-action-runs",
        states(
            "Laundry::Panel",
            "Tick",
            active=["turning", "dark"],
            order=[["still", "turning"], ["dark"]],
        ),
        ONLY_OPENSYSML,
    ),
    (
        "state-and-action-runs",
        states("Laundry::Timer", "after 5 [s]", active=["rung"]),
        ONLY_OPENSYSML,
    ),
    ("state-and-action-runs", action("Laundry::countSocks", tally=12), ONLY_OPENSYSML),
    ("state-and-action-runs", action("Laundry::basket", socks=12), ONLY_OPENSYSML),
    (
        "type-through-redefinition",
        {
            "method": "export-facts",
            "subject": "Post::satchel::parcel",
            "property": "type",
            "includes": ["Post::Letter"],
        },
        (UNFIT, PASSED, PASSED),
    ),
    (
        "false-warning-on-library-enum",
        {"expected": "accepted", "no_warning_at": ["model.sysml:4-5"]},
        (PASSED, PASSED, UNFIT),
    ),
    ("quantity-value", value("Pond", "depth", "2.5 [m]"), (PASSED, PASSED, UNFIT)),
    ("quantity-value", value("Pond", "depth", "250 [cm]"), (PASSED, PASSED, UNFIT)),
    ("quantity-value", value("Pond", "depth == 2.5 [m]", "true"), (PASSED, FAILED, UNFIT)),
    ("string-literal-export", facts('Crate::\'side label\' value "keep \\"dry\\""'), ALL),
]


def test_no_report_is_left_out(shared):
    folders = {path.name for path in (shared / "reports").iterdir() if path.is_dir()}
    assert {name for name, _, _ in REPORTS} == folders


@pytest.mark.parametrize("tool", [TOOLS[0], *(pytest.param(t, marks=slow) for t in TOOLS[1:])])
def test_each_report_is_a_plain_case(desk, shared, real_build, tool):
    real_build(tool)
    desk.env["SVT_CACHE"] = str(cache_folder())
    cases, outcomes = [], {}
    for number, (name, stated, by_tool) in enumerate(REPORTS):
        files = {p.name: p.read_text() for p in (shared / "reports" / name).glob("*.sysml")}
        cases.append({"id": f"{name}-{number}", "expected": None, "files": files, **stated})
        outcomes[f"{name}-{number}"] = by_tool[TOOLS.index(tool)]
    results = desk.lines("try", desk.case_file(*cases), "--implementation", tool)
    assert {result["testcase"]: result["outcome"] for result in results} == outcomes

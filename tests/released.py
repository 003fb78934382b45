"""Records what the command line does, to compare with what a release did.

`python tests/released.py FILE`, run with a release on the path, writes that release's snapshot.
"""

import json
import os
import re
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

import click
from click.testing import CliRunner

from svt.cli import svt

TESTS = Path(__file__).parent
FILES = {
    "config.toml": """
        [implementations.mini]
        command = ["{python}", "{pin}", "faithful"]
        pin = "miniature.py"
        [implementations.ferry]
        command = ["{python}", "{pin}", "ferry,echoes"]
        pin = "ferry.py"
    """,
    "model.sysml": "package Quay {\n    part def Crane;\n    part big : Crane;\n}\n",
    "broken.sysml": "package Quay {\n    part big : Missing;\n}\n",
    "examples/Quay.sysml": "package Quay;\n",
    "hidden.yaml": """
        cases:
          - {id: hidden, description: A secret., intent: doors, grounds: [door], expected: clean,
             method: structural-check, files: {a.sysml: package Secret;}}
    """,
    "answers.jsonl": (
        '{"case": "question", "condition": "aided", "repetition": 1, "answer": {"width": 2.5}}\n'
        '{"case": "question", "condition": "aided", "repetition": 2, "error": "rate limit"}\n'
    ),
}
# A line that ends in "+" is run twice: as it is, and with --format json. `{last}` is the IRI or
# the id that the command before it printed first.
SCRIPT = """
verify +
migrate
record list +
record list --kind validation +
record show --id testcase-value +
document list +
document show --id kiln +
document add --id oven --doc-number t/2 --title Ovens --local-path oven.pdf --sha256 {hex}
document attach model.sysml
document fetch --id kiln
citation add --id lid --document oven --section 2 --page 3 --quote "A lid will do."
citation set-quote --id lid --quote "A lid does."
citation set-page --id lid --page 4
citation set-rationale --id lid --rationale Plainly.
citation list +
citation show --id door +
citation check --id lid
citation search door
intent add --id lids --question "What of lids?" --concerns admissibility
intent set-question --id lids --question "And lids?"
intent list +
intent show --id doors +
testcase add --id lid --description "A lid." --intent lids --method structural-check \
    --input-file broken.sysml --expected violated --grounds lid --phase resolution \
    --place broken.sysml:2 --twin-file model.sysml
testcase ground --id lid --grounds door
testcase set-description --id lid --description "A lid is missing."
testcase set-intent --id lid --intent doors
testcase set-expected --id value --expected 2.5
testcase export --testcase lid
testcase export --out all.yaml
testcase import --update all.yaml
testcase validate --id lid --by "Tess Fictional"
testcase dispute --id lid --by "Tess Fictional" --reason Doubtful.
run --testcase lid
testcase settle --id lid --by "Tess Fictional"
testcase withdraw --id lid --by "Tess Fictional"
testcase confirm --id lid --by "Tess Fictional" --note "Read again."
testcase choose --id lid
testcase restore --id lid broken.sysml
testcase list +
testcase show --id rejected --format json
testcase show --id question --format json
testcase show --id nowhere
suite add --id first --category kilns --description "The first."
suite list +
suite show --id first +
party add --id bench --label "A bench"
party list +
party show --id bench +
implementation add --name mini --repo - --language Python
implementation list +
implementation show --id opensysml +
version pin --implementation mini --label 1 --commit abcdef1
version add --implementation mini --commit abcdef2 --label 2
version add-artifact-digest --implementation mini --version 2 --digest {hex}
version add-library-digest --implementation mini --version 2 --digest {hex}
version set-stable --implementation mini --version 1
version list +
version show --id opensysml@0.11.0 +
toolchain list +
toolchain install nothing
doctor --implementation mini --format json
study register --id better --hypothesis "It is better." --direction greater --suite first \
    --treatment mini@1 --control opensysml@0.11.0
run --category kilns --testcase accepted --testcase rejected --implementation mini --as bench +
run --testcase lid --testcase value --implementation mini --fail-on failed --junit j.xml
try --testcase states --testcase cycle --implementation mini --save t.jsonl --format json
try --testcase accepted --implementation mini --write-baseline known.yaml
try --testcase accepted --implementation mini --baseline known.yaml --fail-on regression
try
trial add t.jsonl
trial list +
trial baseline --implementation mini --out known.yaml
report --trial +
trial clear
rescore --testcase lid --dry-run +
report +
report --matrix --category kilns +
diff --implementation opensysml --from 0.10.1 --to 0.11.0 +
diff --from opensysml --to mini +
coverage --testcase another-rule --format json
view
view --format html --suite first
testrun list --testcase value +
testrun show --testcase rejected --implementation opensysml --format json
testrun annotate --testcase lid --implementation mini --by "Tess Fictional" --comment Fine.
testrun link-issue --testcase lid --implementation mini --by "Tess Fictional" \
    --url https://example.org/1
testrun bundle --testcase lid --implementation mini --out bundle
testrun failures +
query --list --format json
query reviewers +
query sections --format csv
export earl --out earl --implementation mini
export junit --out ci
export dataset --out data
study deviate --id better --reason "A change." --change "Of mind."
study list +
study show --id better --format json
study analyse --id better --format json
answers condition add --id aided --subject "An assistant" --tool search
answers condition list +
answers condition show --id aided +
answers score all.yaml answers.jsonl +
answers import answers.jsonl +
answers list +
answers show --id {last} --format json
sealed add hidden.yaml --folder private --by "Tess Fictional"
sealed confirm --folder private --id hidden --by "Tess Fictional"
sealed run --folder private --all --implementation mini +
sealed list +
sealed show --id {last} --format json
sealed reveal --folder private --all
corpus import examples examples +
interchange model.sysml --implementation ferry --format json
testcase retire --id lid
policy set --reviewers 2
policy set --reviewers 1 --by "Tess Fictional"
policy approve --id {last} --by "Otto Fictional"
policy list +
policy show --format json
review --by "Tess Fictional"
init --update --empty
init fresh --empty
verify
"""


def options_of(context):
    """Every command with its parameters, as `--help` shows them but without the prose."""
    command = context.command
    found = {}
    for each in command.params:
        info = each.to_info_dict()
        for name in (*each.opts, *each.secondary_opts):
            name = name if isinstance(each, click.Option) else "ARGUMENT " + str(len(found))
            found[name] = {
                key: info.get(key) for key in ("required", "multiple", "is_flag", "nargs")
            }
            found[name]["choices"] = dict.fromkeys(info["type"].get("choices", ()), True)
            if isinstance(info["default"], int | float | str) and not info.get("is_flag"):
                found[name]["default"] = info["default"]
    yield context.command_path, found
    for name in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from options_of(click.Context(command.get_command(context, name), context, name))


def masked(text, folder):
    """Without what differs from one replay, or one machine, to the next."""
    text = text.replace(str(folder), "FOLDER")
    text = re.sub(r"\d{4}-?\d\d-?\d\dT[\d:.]+Z", "TIME", text)
    text = re.sub(r"\b(linux|macos|windows)-\w+|\b(Linux|Darwin|Windows) \w+", "PLATFORM", text)
    return re.sub(r"\b([0-9a-f]{12}|[0-9a-f]{16}|[0-9a-f]{64})\b", "HASH", text)


def replay(folder):
    """What each command of the script prints, and its exit code. `folder` is the working one."""
    shutil.copytree(TESTS / "stored" / "six-methods", folder / "root")
    for name, text in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    for program in (TESTS / "miniature.py", TESTS / "interchange" / "ferry.py"):
        shutil.copy(program, folder)
    env = {name: None for name in os.environ if re.match("SVT_|OPENSYSML_|SYSML|PILOT_", name)}
    env |= {"SVT_ROOT": "root", "SVT_CONFIG": "config.toml", "SVT_CACHE": "cache"}
    results, last = [], ""
    for line in re.sub(r" {2,}", " ", SCRIPT).strip().splitlines():
        plain = line.removesuffix(" +")
        for command in (plain, f"{plain} --format json") if plain != line else (plain,):
            words = shlex.split(command.format(hex="a" * 64, last=last))
            done = CliRunner().invoke(svt, words, env=env, catch_exceptions=False)
            last = "".join(re.findall(r"\w+-[0-9a-f]{16}\b", done.stdout)[:1])
            printed = masked(done.stdout, folder).splitlines()
            if command.endswith("--format json"):
                printed = [json.loads(each) for each in printed]
            results.append({"command": command, "exit": done.exit_code, "stdout": printed})
    return results


def main(out):
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        options = options_of(click.Context(svt, info_name="svt"))
        lines = [{"usage": name, "parameters": each} for name, each in options]
        lines += replay(Path(folder).resolve())
    out.write_text("".join(f"{json.dumps(each)}\n" for each in lines), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())

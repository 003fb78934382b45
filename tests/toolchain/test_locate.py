import hashlib
import os
import shutil
import sys

import pytest

from svt.errors import Refusal
from svt.toolchain import build as builds
from svt.toolchain import catalogue
from svt.toolchain.errors import Unobtainable
from svt.toolchain.locate import locate, remember
from svt.toolchain.plugins import adapter_for
from svt.toolchain.selection import Choice
from svt_adapters.plugin import BuildRequest
from svt_adapters.tools.opensysml import gobuild

GO = b"\0path\tgithub.com/Open-MBEE/OpenSysML/cmd/%b\nmod\t"


@pytest.fixture
def library(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "a.kerml").write_text("package A;")
    return tmp_path / "lib"


@pytest.fixture
def configure(tmp_path):
    return lambda text: (tmp_path / "config.toml").write_text(text)


def test_offline_a_missing_tool_is_named_with_the_command_that_installs_it(server):
    with pytest.raises(Unobtainable, match=r"opensysml@0\.10\.1 is not installed") as refusal:
        locate(BuildRequest("opensysml", "whatever", "1c45b6e1"), offline=True)
    assert "svt toolchain install opensysml@0.10.1" in refusal.value.hint
    assert server.asked == []


@pytest.mark.parametrize("name", ["opensysml", "pilot-implementation", "sysml-toolkit-sdk"])
def test_a_platform_without_a_build_is_named(monkeypatch, server, name):
    monkeypatch.setattr("platform.machine", lambda: "riscv64")
    with pytest.raises(Unobtainable, match=r"has no build for \w+-riscv64"):
        locate(BuildRequest(name))
    assert server.asked == []


@pytest.mark.parametrize("label", ["2026-08+", "../../x", "1.0 --index-url x", "1.0; os_name"])
def test_a_ledgers_label_never_becomes_a_path_or_a_requirement(server, label):
    with pytest.raises(Unobtainable, match="is not a published release") as refusal:
        locate(BuildRequest("opensysml", label, "abcdef0"))
    assert "OPENSYSML_BINARY" in refusal.value.hint
    assert server.asked == []


def test_a_real_kernel_is_known_under_any_name(real_kernel, tmp_path):
    copy = shutil.copy(real_kernel, tmp_path / "sysml-grpc")
    build = locate(BuildRequest("opensysml", "my build", binary=copy))
    assert (build.adapter.route, build.tool.version) == ("kernel", "my build")
    assert gobuild.commit_of(copy) == catalogue.find_release("opensysml", "0.11.0").commit


@pytest.mark.parametrize(
    ("name", "content", "route"),
    [("kernel", GO % b"sysml-grpc", "grpc"), ("my-kernel", b"", "kernel"), ("any", b"", "grpc")],
)
def test_a_server_is_told_from_a_kernel_without_running_it(
    program, monkeypatch, tmp_path, name, content, route
):
    binary = program(name, b"#!/bin/sh\ntouch '%b/ran'\n%b" % (bytes(tmp_path), content))
    monkeypatch.setenv("OPENSYSML_BINARY", str(binary))
    build = locate(BuildRequest("opensysml", "0.11.0"))
    assert (build.adapter.route, build.tool.binary) == (route, binary)
    assert "OPENSYSML_BINARY" in build.remedy
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("name", "can_leave", "granted", "warnings"),
    [
        ("sysml-grpc", False, "false", 1),
        ("sysml-grpc", True, "true", 1),
        ("sysml-grpc", True, "false", 0),
        ("my-kernel", False, "false", 0),
    ],
)
def test_the_user_is_told_once_of_a_server_that_the_network_can_reach(
    program, configure, monkeypatch, caplog, name, can_leave, granted, warnings
):
    monkeypatch.setattr("svt_adapters.sandbox.can_leave_network", lambda: can_leave)
    builds._warn_once.cache_clear()
    configure(f"[implementations.opensysml]\nnetwork = {granted}\n")
    build = locate(BuildRequest("opensysml", "mine", binary=program(name, b"#!/bin/sh\n")))
    assert not caplog.messages
    for _ in range(2):
        build.sandbox().close()
    assert sum("every network interface" in text for text in caplog.messages) == warnings


def test_another_opensysml_program_is_refused(program):
    with pytest.raises(Unobtainable, match="is sysml-lsp, not"):
        locate(BuildRequest("opensysml", binary=program("x", GO % b"sysml-lsp")))


def test_a_build_from_a_changed_work_tree_claims_no_commit(program):
    stamp = b"build\tvcs.revision=%b\nbuild\tvcs.modified=true\n" % (b"a" * 40)
    assert gobuild.commit_of(program("x", stamp)) is None


def test_the_version_variables_choose_only_when_no_version_is_asked_for(monkeypatch):
    def chosen(label=None):
        with pytest.raises(Unobtainable) as refusal:
            locate(BuildRequest("opensysml", label), offline=True)
        return refusal.value.message.split()[0]

    monkeypatch.setenv("OPENSYSML_GRPC_VERSION", "v0.10.0")
    assert chosen() == "opensysml@0.10.0"
    monkeypatch.setenv("OPENSYSML_VERSION", "v0.10.1")
    assert chosen() == "opensysml@0.10.1"
    assert chosen("0.11.0") == "opensysml@0.11.0"


@pytest.mark.parametrize(
    ("name", "variable"),
    [
        ("opensysml", "OPENSYSML_BINARY"),
        ("pilot-implementation", "PILOT_GLUE_CLASSPATH"),
        ("pilot-implementation", "SYSML_LIBRARY_DIR"),
        ("sysml-toolkit", "SYSMLV2_BIN"),
        ("sysml-toolkit", "SYSMLV2_LIB_DIR"),
    ],
)
def test_a_variable_that_leads_nowhere_is_named_and_not_replaced(
    monkeypatch, server, name, variable
):
    monkeypatch.setenv(variable, "absent.jar")
    with pytest.raises(Unobtainable, match=variable):
        locate(BuildRequest(name))
    assert server.asked == []


def test_a_local_jar_runs_on_the_provided_java(real_cache, program, library, monkeypatch):
    jar = program("interactive-all.jar", b"mine")
    monkeypatch.setenv("SVT_CACHE", str(real_cache))
    monkeypatch.setenv("PILOT_GLUE_CLASSPATH", os.pathsep.join(["classes", str(jar), "b.jar"]))
    with pytest.raises(Unobtainable, match="needs a standard library"):
        locate(BuildRequest("pilot-implementation", "2026-08+"))
    monkeypatch.chdir(library.parent)
    monkeypatch.setenv("SYSML_LIBRARY_DIR", library.name)
    build = locate(BuildRequest("pilot-implementation", "2026-08+"))
    assert (build.tool.binary, build.tool.library) == (jar, library)
    assert build.tool.support["java"].is_file()
    assert build.measure().tool == hashlib.sha256(b"mine").hexdigest()


def test_a_local_sdk_brings_its_own_package_and_library(program, tmp_path, server):
    native = program("site/sysml/_native/libsysmlv2_abi.so")
    (tmp_path / "site/sysml/stdlib").mkdir()
    tool = locate(BuildRequest("sysml-toolkit-sdk", "dev", binary=native)).tool
    assert (tool.support["site"], tool.library) == (tmp_path / "site", native.parents[1] / "stdlib")
    assert server.asked == []


def test_the_toolkit_cli_is_found_on_path_and_needs_a_library(program, library, monkeypatch):
    binary = program("bin/sysmlv2")
    monkeypatch.setenv("PATH", str(binary.parent))
    with pytest.raises(Unobtainable, match="needs a standard library"):
        locate(BuildRequest("sysml-toolkit", "v0.6.0"))
    monkeypatch.setenv("SYSMLV2_LIB_DIR", str(library))
    assert locate(BuildRequest("sysml-toolkit", "v0.6.0")).tool.binary == binary
    monkeypatch.setenv("SYSMLV2_BIN", "other")
    other = program("bin/other")
    assert locate(BuildRequest("sysml-toolkit", "v0.6.0")).tool.binary == other
    other.chmod(0o644)
    with pytest.raises(Unobtainable, match="is not executable"):
        locate(BuildRequest("sysml-toolkit", binary=other))


def test_a_pinned_local_build_is_found_again_by_its_commit_alone(program):
    binary = program("my-kernel")
    remember(BuildRequest("opensysml", "dev", "abcdef0", binary))
    assert locate(BuildRequest("opensysml", "dev", "abcdef0")).tool.binary == binary
    with pytest.raises(Unobtainable, match="is not a published release"):
        locate(BuildRequest("opensysml", "dev", "1234567"))


def test_options_are_checked_and_defaults_are_dropped(program):
    def options(**asked):
        return locate(
            BuildRequest("opensysml", binary=program("kernel"), options=asked)
        ).tool.options

    assert options(strict="off") == {}
    assert options(strict="on") == {"strict": "on"}
    for asked in ({"strict": "maybe"}, {"loose": "on"}):
        with pytest.raises(Refusal, match="has no option") as refusal:
            options(**asked)
        assert "strict=off|on" in refusal.value.hint


def test_a_ledger_cannot_declare_a_program(program, tmp_path, monkeypatch):
    binary = program("ledger/sysmlv2")
    for name in ("config.toml", "svt.toml"):
        (binary.parent / name).write_text(f'[implementations.acme]\ncommand = ["{binary}"]')
    monkeypatch.chdir(binary.parent)
    monkeypatch.setenv("PATH", ".")
    with pytest.raises(Unobtainable, match="acme is not configured") as refusal:
        locate(BuildRequest("acme", str(binary), binary=binary))
    assert str(tmp_path / "config.toml") in refusal.value.hint
    with pytest.raises(Unobtainable, match="is not installed"):
        locate(BuildRequest("sysml-toolkit"))


@pytest.mark.parametrize(
    ("command", "pin", "pinned"),
    [
        ('["tool/run"]', None, "tool/run"),
        ('["tool/run", "--serve"]', "tool", "tool"),
        ('["{python}", "-u", "tool/main.py"]', None, "tool/main.py"),
        ('["{python}", "{pin}/main.py"]', "tool", "tool"),
        ("[]", "tool/run", "tool/run"),
    ],
)
def test_the_pin_is_the_program_or_a_folder_above_it(
    program, configure, tmp_path, command, pin, pinned
):
    program("tool/run"), program("tool/main.py")
    configure(f"[implementations.acme]\ncommand = {command}\n" + (f'pin = "{pin}"' if pin else ""))
    assert locate(BuildRequest("acme")).tool.binary == tmp_path / pinned


@pytest.mark.parametrize(
    ("command", "pin"),
    [
        ('["other/run"]', "tool"),
        ('["other/run", "{pin}"]', "tool"),
        ('["{pin}/../other/run"]', "tool"),
        ('["{python}", "other/run", "{pin}"]', "tool"),
        ('["{python}", "other/run"]', sys.executable),
        ('["{python}", "-m", "json.tool", "{pin}"]', "tool"),
        ('["tool/java", "-cp", "tool/run:other/run", "Main"]', "tool"),
    ],
)
def test_a_pin_that_misses_the_program_is_refused(program, configure, command, pin):
    program("tool/run"), program("tool/java"), program("other/run")
    configure(f"[implementations.acme]\ncommand = {command}\npin = '{pin}'")
    with pytest.raises(Refusal, match=r"does not cover the program|no file that exists"):
        locate(BuildRequest("acme"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[implementations.acme", "not valid TOML"),
        ("[implementation.acme]", "'implementation'"),
        ("[implementations]\nacme = 1", "is not a table"),
        ("[implementations.acme]\ncomand = []", "unknown key 'comand'"),
        ('[implementations.acme]\ncommand = "run"', "command has the wrong form"),
        ("[implementations.acme]\ncommand = [1]", "command has the wrong form"),
        ('[implementations.acme]\nnetwork = "no"', "network has the wrong form"),
        ('[implementations.acme]\nvariables = ["A=hunter2"]', "a variable's name"),
        ('[implementations.acme]\nfiles = { "../x" = "y" }', "not a path under"),
        ('[implementations.acme]\nfiles = { "/x" = "y" }', "not a path under"),
        ("[implementations.acme]", "has no pin"),
    ],
)
def test_a_bad_configuration_is_explained(configure, text, message):
    configure(text)
    with pytest.raises(Refusal, match=message) as refusal:
        locate(BuildRequest("acme"))
    assert "hunter2" not in refusal.value.message


def test_a_configuration_is_read_as_people_save_it(program, tmp_path):
    binary = program("run")
    text = '\r\n[implementations.Acme]\r\n\r\npin = "run"\r\n'
    (tmp_path / "config.toml").write_bytes(text.encode("utf-8-sig"))
    assert locate(BuildRequest("acme")).tool.binary == binary


def test_a_built_in_name_cannot_be_given_another_command(configure):
    configure('[implementations.opensysml]\ncommand = ["x"]')
    with pytest.raises(Refusal, match="is built in"):
        locate(BuildRequest("opensysml"))


def test_an_entry_point_adds_an_implementation(program, tmp_path, monkeypatch):
    info = tmp_path / "site" / "acme-1.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: acme\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[svt.adapters]\nacme = acme_svt:Acme\nbroken = acme_svt:Gone\nopensysml = acme_svt:Acme\n"
        "lines = acme_svt:Lines\n"
    )
    (info.parent / "acme_svt.py").write_text(
        "from svt_adapters.external import ExternalAdapter\n"
        "class Acme(ExternalAdapter):\n    route = 'native'\n"
        "class Lines(ExternalAdapter): ...\n"
    )
    monkeypatch.syspath_prepend(info.parent)
    assert locate(BuildRequest("acme", binary=program("run"))).adapter.route == "native"
    assert type(locate(BuildRequest("lines", binary=program("go"))).adapter).__name__ == "Lines"
    assert type(adapter_for("acme", "native")).__name__ == "Acme"
    with pytest.raises(Unobtainable, match="no binary to pin"):
        locate(BuildRequest("acme"))
    with pytest.raises(Refusal, match="cannot load the adapter acme_svt:Gone"):
        locate(BuildRequest("broken"))
    with pytest.raises(Refusal, match="no adapter is known"):
        adapter_for("opensysml", "native")


def test_a_bad_setting_is_refused_and_not_skipped_like_a_missing_tool(library, monkeypatch):
    with pytest.raises(Refusal, match="library built in") as with_library:
        locate(BuildRequest("opensysml", library=library))
    monkeypatch.setenv("EXPECTED_SHA256", "abc")
    with pytest.raises(Refusal, match="64 hexadecimal") as with_digest:
        Choice("sysml-toolkit", "0.12.0").package()
    assert with_library.type is with_digest.type is Refusal

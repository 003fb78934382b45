import hashlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from svt.errors import Refusal
from svt.resources import shipped
from svt.toolchain import catalogue, mirrors
from svt.toolchain.errors import Unobtainable
from svt.toolchain.locate import locate
from svt.toolchain.releases import measure_release
from svt.toolchain.selection import usual_tools
from svt_adapters.packages import this_platform
from svt_adapters.plugin import BuildRequest
from svt_adapters.tools.opensysml.plugin import OpenSysml

KERNEL = "jupyter-opensysml-kernel"
BINARY = "jupyter_opensysml_kernel/bin/sysml-jupyter-kernel"
SDK = "sysml-toolkit-sdk"
COMMIT = "ab" * 20


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def rows(result):
    assert result.exit_code == 0, result.stderr
    return {f"{row['name']}@{row['version']}": row for row in json.loads(result.stdout)}


def publish_kernel(server, version, content=b"a kernel", tag="any"):
    server.wheel(KERNEL, version, tag, {BINARY: content, f"{BINARY}.exe": content})


def installed_folders(tmp_path):
    return list((tmp_path / "cache" / "tools").glob("[!.]*"))


def test_an_optional_tool_is_listed_as_missing_only_on_request(svt):
    def missing(*flags):
        listed = rows(svt("toolchain", "list", *flags, "--format", "json")).values()
        return {row["name"] for row in listed if row["state"] == "missing"}

    assert missing() == {"java", *usual_tools()}
    assert missing("--all-tools") > {"longeron", "longeron-server", *missing()}


def test_a_pack_carries_the_real_tools_and_java_to_a_closed_network(real_pack, svt, server):
    done = rows(svt("toolchain", "install", "--from", real_pack, "--format", "json"))
    assert {row["name"] for row in done.values()} == {"java", *usual_tools()}
    for name in usual_tools():
        release = catalogue.find_release(name, catalogue.labels(name)[-1])
        digests = locate(BuildRequest(name), offline=True).measure()
        assert digests.tool in release.artifact_digests
        assert digests.library in (release.library_digests or [None])
    listed = rows(svt("toolchain", "list", "--format", "json"))
    assert listed["opensysml@0.11.0"]["state"] == "installed"
    assert listed["opensysml@0.10.0"]["state"] == "missing"
    assert server.asked == []

    build = locate(BuildRequest("pilot-implementation"), offline=True)
    java = build.tool.support["java"]
    assert subprocess.run([java, "-version"], capture_output=True).returncode == 0
    (java.parents[1] / "release").write_text("changed")
    with pytest.raises(Refusal, match=r"java@.* has changed since it was installed: .*release"):
        build.measure()


@pytest.mark.parametrize("part", ["binary", "library", "package", "added", "removed", "receipt"])
def test_a_change_shows_and_only_install_repairs_it(real_pack, svt, server, part):
    svt("toolchain", "install", SDK, "--from", real_pack)
    build = locate(BuildRequest(SDK))
    pinned, site = build.measure(), build.tool.support["site"]
    file = {
        "binary": build.tool.binary,
        "library": next(build.tool.library.rglob("ScalarValues.kerml")),
        "package": site / "sysml" / "base.py",
        "receipt": site.parent / "receipt.json",
    }.get(part)
    if file:
        content = file.read_bytes()
        file.write_bytes(content[:-1] + bytes([content[-1] ^ 1]))
    elif part == "added":
        (site / "json.py").write_text("")
    else:
        build.tool.binary.unlink()

    if part in ("binary", "library"):
        assert locate(BuildRequest(SDK)).measure() != pinned
    else:
        with pytest.raises(Refusal) as refusal:
            locate(BuildRequest(SDK)).measure()
        assert f"svt toolchain install {SDK}@0.10.0" in refusal.value.hint
    assert f"{SDK}\t0.10.0\t{this_platform()}\tchanged" in svt("toolchain", "list").stdout
    assert "\trepaired\t" in svt("toolchain", "install", SDK).stdout
    assert build.measure() == pinned
    assert "\tpresent\t" in svt("toolchain", "install", SDK).stdout
    assert server.asked == []


def test_importing_an_installed_package_does_not_change_it(real_pack, svt):
    svt("toolchain", "install", SDK, "--from", real_pack)
    build = locate(BuildRequest(SDK))
    before = build.measure()
    code = "import sys; sys.path.insert(0, sys.argv[1]); import sysml"
    subprocess.run([sys.executable, "-I", "-c", code, build.tool.support["site"]], check=True)
    assert build.measure() == before


def test_a_packs_manifest_cannot_vouch_for_a_pinned_package(real_pack, svt, tmp_path):
    (entry,) = [
        e for e in json.loads((real_pack / "svt-pack.json").read_text()) if SDK in e["title"]
    ]
    changed = (real_pack / entry["file"]).read_bytes() + b"\0"
    (tmp_path / entry["file"]).write_bytes(changed)
    (tmp_path / "svt-pack.json").write_text(json.dumps([{**entry, "sha256": sha256(changed)}]))
    result = svt("toolchain", "install", "--from", tmp_path)
    assert result.exit_code == 2
    assert result.stderr.count("error: ") == 1
    assert "skipped" not in result.stderr
    assert f"not the pinned {entry['sha256']}" in result.stderr
    assert installed_folders(tmp_path) == []


@pytest.mark.parametrize(
    "manifest",
    [
        None,
        "{",
        "[1]",
        '[{"title": 1, "platform": "any", "file": "a", "sha256": ""}]',
        json.dumps([{"title": "java@1.0", "platform": "any", "file": "../a", "sha256": "0" * 64}]),
    ],
)
def test_a_folder_that_is_no_pack_is_refused(svt, tmp_path, manifest):
    if manifest:
        (tmp_path / "svt-pack.json").write_text(manifest)
    result = svt("toolchain", "install", "--from", tmp_path)
    assert result.exit_code == 2
    assert "svt-pack.json" in result.stderr


def test_a_pack_for_another_platform_installs_there_and_not_here(
    svt, server, tmp_path, monkeypatch
):
    publish_kernel(server, "0.12.0", b"for a mac", "macosx_11_0_arm64")
    out = tmp_path / "pack"
    packed = svt(
        "toolchain", "pack", "opensysml@0.12.0", "--platform", "macos-aarch64", "--out", out
    )
    assert packed.exit_code == 0, packed.stderr
    monkeypatch.setattr("platform.system", lambda: "Linux")
    assert "it was packed for macos-aarch64" in svt("toolchain", "install", "--from", out).stderr
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    monkeypatch.setattr("platform.machine", lambda: "arm64")
    assert svt("toolchain", "install", "opensysml", "--from", out).exit_code == 0
    assert locate(BuildRequest("opensysml", "0.12.0"), offline=True).measure().tool == sha256(
        b"for a mac"
    )


def test_a_wheel_that_is_not_the_pinned_one_is_never_unpacked(server, tmp_path, monkeypatch):
    publish_kernel(server, "0.11.0")
    monkeypatch.setattr("svt.toolchain.archives.unpack", lambda *_: pytest.fail("unpacked"))
    with pytest.raises(Unobtainable, match="not the pinned"):
        locate(BuildRequest("opensysml", "0.11.0"))
    assert installed_folders(tmp_path) == []


def test_a_failed_download_is_skipped_with_a_hint_unless_it_was_named(real_pack, svt, monkeypatch):
    monkeypatch.setenv("PIP_FIND_LINKS", str(next(real_pack.glob("sysml-*.whl"))))
    result = svt("toolchain", "install")
    assert result.exit_code == 0
    assert [line.split("\t")[:3] for line in result.stdout.splitlines()] == [
        [SDK, "0.10.0", "installed"]
    ]
    assert "skipped opensysml@0.11.0" in result.stderr
    assert "skipped pilot-implementation@0.57.0" in result.stderr
    assert "hint:" in result.stderr
    named = svt("toolchain", "install", "opensysml", SDK)
    assert named.exit_code == 2
    assert "\tpresent\t" in named.stdout


def test_parallel_installs_download_once_and_clear_up_after_a_killed_one(server, tmp_path):
    publish_kernel(server, "0.12.0")
    debris = tmp_path / "cache/tools/.work" / catalogue.package_for("opensysml", "0.12.0").key
    (debris / "new" / "files").mkdir(parents=True)
    command = [sys.executable, "-m", "svt", "toolchain", "install", "opensysml@0.12.0"]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    states = sorted(run.communicate()[0].split("\t")[2] for run in runs)
    assert states == ["installed", "present", "present"]
    assert sum(path.endswith(".whl") for path in server.asked) == 1
    assert not debris.exists()


def test_a_new_release_is_measured_on_every_platform_that_has_a_build(server, caplog):
    stamp = f"build\tvcs.revision={COMMIT}\n".encode()
    tags = ["manylinux_2_17_x86_64", "manylinux2014_aarch64", "macosx_11_0_arm64", "win_amd64"]
    for tag in tags:
        publish_kernel(server, "0.12.0", stamp + tag.encode(), tag)
    caplog.set_level("INFO", "svt")
    release = measure_release("opensysml", "v0.12.0")
    assert release.artifact_digests == tuple(sha256(stamp + tag.encode()) for tag in tags)
    assert (release.label, release.commit) == ("0.12.0", COMMIT)
    assert any("macos-x86_64" in remark and "finds no" in remark for remark in caplog.messages)
    build = locate(BuildRequest("opensysml", release.label, release.commit), offline=True)
    assert build.measure().tool in release.artifact_digests


def test_a_known_release_is_not_downloaded_to_be_measured(server):
    assert measure_release(SDK, "0.1.0") == catalogue.find_release(SDK, "0.10.0")
    assert set(measure_release("opensysml", "v0.9.0").artifact_digests) > {
        "930c85cc74a4da0ff9761b80688d30da5aade04d1f6ecf2c0c8235bad10e5449"
    }
    assert server.asked == []


def test_an_index_that_fails_is_not_taken_for_a_platform_without_a_build(server):
    server.pages[f"/simple/{KERNEL}/"] = lambda handler: handler.answer(503)
    with pytest.raises(Unobtainable, match=r"cannot download opensysml@0\.12\.0"):
        measure_release("opensysml", "0.12.0")


def test_a_pip_in_the_working_folder_is_not_run(server, tmp_path, monkeypatch):
    publish_kernel(server, "0.12.0")
    (tmp_path / "pip.py").write_text("open('ran', 'w')")
    monkeypatch.chdir(tmp_path)
    assert locate(BuildRequest("opensysml", "0.12.0")).tool.binary.read_bytes() == b"a kernel"
    assert not (tmp_path / "ran").exists()


def test_uvs_index_is_used_where_pip_has_none(server, tmp_path, monkeypatch):
    (tmp_path / "uv.toml").write_text(f'[[index]]\nurl = "{server.url}/simple"\ndefault = true\n')
    monkeypatch.setenv("UV_CONFIG_FILE", str(tmp_path / "uv.toml"))
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    assert mirrors.settings_for_pip() == {}
    monkeypatch.delenv("PIP_INDEX_URL")
    assert mirrors.settings_for_pip() == {"PIP_INDEX_URL": f"{server.url}/simple"}
    publish_kernel(server, "0.12.0")
    assert locate(BuildRequest("opensysml", "0.12.0")).tool.binary.read_bytes() == b"a kernel"
    monkeypatch.setenv("UV_DEFAULT_INDEX", f"ours={server.url}/other")
    assert mirrors.settings_for_pip() == {"PIP_INDEX_URL": f"{server.url}/other"}


@pytest.mark.parametrize(
    "condarc",
    [
        "channel_alias: {url}/",
        "custom_channels:\n  conda-forge: {url}",
        "channels:\n  - defaults\n  - {url}/conda-forge",
        "mirrored_channels:\n  conda-forge: ['{url}/conda-forge']",
    ],
)
def test_condas_mirror_is_read_in_each_of_its_forms(server, tmp_path, monkeypatch, condarc):
    (tmp_path / "condarc").write_text(condarc.format(url=server.url))
    monkeypatch.setenv("CONDARC", str(tmp_path / "condarc"))
    monkeypatch.delenv("CONDA_CHANNEL_ALIAS")
    assert mirrors.conda_channel("conda-forge") == f"{server.url}/conda-forge"


def publish_pilot(server, make_tar):
    inside, file = "share/jupyter/kernels/sysml", "jupyter-sysml-kernel-0.58.0-h0_0.tar.bz2"
    jar, library = (
        f"{inside}/jupyter-sysml-kernel-0.58.0-all.jar",
        f"{inside}/sysml.library/a.kerml",
    )
    archive = make_tar({jar: b"a jar", library: b"package A;"}, "bz2")
    record = {"name": "jupyter-sysml-kernel", "version": "0.58.0", "build": "h0_0"}
    record |= {"build_number": 0, "subdir": "noarch", "sha256": sha256(archive)}
    index = {"info": {"subdir": "noarch"}, "packages": {file: record}}
    server.pages["/conda-forge/noarch/repodata.json"] = json.dumps(index).encode()
    server.pages[f"/conda-forge/noarch/{file}"] = archive


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"])
def test_both_registries_clients_trust_a_named_authority(secure, make_tar, monkeypatch, variable):
    publish_kernel(secure, "0.12.0")
    publish_pilot(secure, make_tar)
    monkeypatch.setenv("PIP_INDEX_URL", f"{secure.url}/simple")
    monkeypatch.setenv("CONDA_CHANNEL_ALIAS", secure.url)
    monkeypatch.setenv(variable, str(secure.bundle))
    assert locate(BuildRequest("opensysml", "0.12.0")).tool.binary.read_bytes() == b"a kernel"
    assert measure_release("pilot-implementation", "0.58.0").artifact_digests == (sha256(b"a jar"),)


def test_the_conda_client_uses_the_configured_proxy(server, serve, make_tar, monkeypatch):
    proxy = serve()
    publish_pilot(proxy, make_tar)
    proxy.pages = {server.url + path: page for path, page in proxy.pages.items()}
    monkeypatch.setenv("HTTP_PROXY", proxy.url)
    assert measure_release("pilot-implementation", "0.58.0").artifact_digests == (sha256(b"a jar"),)
    assert server.asked == []


def test_a_new_pilot_release_comes_from_the_conda_mirror(server, make_tar):
    publish_pilot(server, make_tar)
    release = measure_release("pilot-implementation", "0.58.0")
    assert (release.artifact_digests, release.commit) == ((sha256(b"a jar"),), "")
    assert len(release.library_digests) == 1
    with pytest.raises(Unobtainable, match="has no published build"):
        measure_release("pilot-implementation", "0.59.0")


def test_the_toolkit_cli_is_downloaded_only_by_name(svt, server, tmp_path, monkeypatch):
    server.toolkit("0.12.0", b"the cli")
    monkeypatch.setenv("SYSMLV2_LIB_DIR", str(tmp_path))
    monkeypatch.setenv("PATH", "")
    with pytest.raises(Unobtainable, match="is not installed") as refusal:
        locate(BuildRequest("sysml-toolkit", "v0.12.0"))
    assert "svt toolchain install sysml-toolkit@0.12.0" in refusal.value.hint
    assert server.asked == []
    assert svt("toolchain", "install", "sysml-toolkit@v0.12.0").exit_code == 0
    assert locate(BuildRequest("sysml-toolkit", "v0.12.0")).tool.binary.read_bytes() == b"the cli"
    assert (
        rows(svt("toolchain", "list", "--format", "json"))["sysml-toolkit@0.12.0"]["pinned"]
        is False
    )
    with pytest.raises(Unobtainable, match="is not installed"):
        locate(BuildRequest("sysml-toolkit", "v0.6.0"))


def test_a_toolkit_release_is_measured_for_each_listed_target(server):
    for platform in ("linux-x86_64", "x86_64-unknown-linux-musl", "windows-x86_64"):
        server.toolkit("0.12.0", platform.encode(), platform)
    assert len(measure_release("sysml-toolkit", "0.12.0").artifact_digests) == 3


@pytest.mark.parametrize("fault", ["archive", "expected", "unlisted", "malformed"])
def test_a_toolkit_archive_must_match_both_digests(svt, server, tmp_path, monkeypatch, fault):
    server.toolkit("0.12.0")
    archive, sums = server.pages
    if fault == "archive":
        server.pages[archive] += b"\0"
    elif fault == "unlisted":
        server.pages[sums] = b""
    else:
        monkeypatch.setenv("EXPECTED_SHA256", "0" * (64 if fault == "expected" else 63))
    result = svt("toolchain", "install", "sysml-toolkit@0.12.0")
    assert result.exit_code == 2
    assert "sha256" in result.stderr.lower()
    assert installed_folders(tmp_path) == []


@pytest.mark.parametrize("member", ["../../../../../out", "{tmp}/out", "link", "other", None])
def test_an_unsafe_or_useless_archive_installs_nothing(svt, server, tmp_path, make_tar, member):
    content = str(tmp_path) if member == "link" else b"x"
    archive = make_tar({member.format(tmp=tmp_path): content}) if member else b"no archive"
    server.toolkit("0.12.0", platform="linux-x86_64", archive=archive)
    result = svt("toolchain", "install", "sysml-toolkit@0.12.0", "--platform", "linux-x86_64")
    assert result.exit_code == 2
    assert ("holds no" if member == "other" else "cannot unpack") in result.stderr
    assert installed_folders(tmp_path) == []
    assert not list(tmp_path.rglob("out"))


def test_a_release_without_a_kernel_is_reached_through_its_server(
    svt, server, tmp_path, monkeypatch
):
    asset = catalogue.entries()["opensysml"]["assets"][this_platform()]
    server.pages[f"/Open-MBEE/OpenSysML/releases/download/v0.9.0/{asset}"] = b"a server"
    with pytest.raises(Unobtainable, match="has no kernel wheel"):
        locate(BuildRequest("opensysml", "v0.9.0"))
    assert server.asked == []
    monkeypatch.setenv("OPENSYSML_GRPC_VERSION", "v0.9.0")
    with pytest.raises(Unobtainable, match="not the pinned"):
        locate(BuildRequest("opensysml"))

    listed = {this_platform(): sha256(b"a server")}
    monkeypatch.setattr(OpenSysml, "server_digests", lambda self, version: listed)
    assert locate(BuildRequest("opensysml")).adapter.route == "grpc"
    assert svt("toolchain", "pack", "opensysml@0.9.0", "--out", tmp_path / "pack").exit_code == 0
    shutil.rmtree(tmp_path / "cache")
    assert svt("toolchain", "install", "--from", tmp_path / "pack").exit_code == 0
    assert locate(BuildRequest("opensysml"), offline=True).tool.binary.read_bytes() == b"a server"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nope"], "'nope' is not a tool"),
        (["opensysml@../x"], "neither the number"),
        (["opensysml@"], "neither the number"),
        (["sysml-toolkit"], "sysml-toolkit@VERSION"),
        (["--platform", "amiga"], "linux-x86_64"),
        ([SDK, "--platform", "linux-aarch64"], "has no build for linux-aarch64"),
    ],
)
def test_bad_usage_is_refused_before_any_download(svt, server, arguments, message):
    result = svt("toolchain", "install", *arguments)
    assert (result.exit_code, server.asked) == (2, [])
    assert message in result.stderr


def script(name, **variables):
    if os.name != "posix":
        pytest.skip("needs a POSIX shell")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, **variables}
    return subprocess.run(
        shipped("toolchain", name), env=environment, capture_output=True, text=True
    )


def test_the_toolkit_script_honours_its_variables(server):
    target = "aarch64-apple-darwin"
    digest = server.toolkit("0.6.0", b"for a mac", target)
    result = script("get-sysml-toolkit.sh", TAG="v0.6.0", PLATFORM=target, EXPECTED_SHA256=digest)
    assert sha256(b"for a mac") in result.stdout
    wrong = script("get-sysml-toolkit.sh", TAG="v0.6.0", PLATFORM=target, EXPECTED_SHA256="0" * 64)
    assert (wrong.returncode, wrong.stdout) == (2, "")
    assert script("get-sysml-toolkit.sh", TAG="").returncode == 2


def test_the_pilot_script_installs_a_release_by_commit(real_cache):
    release = catalogue.find_release("pilot-implementation", "0.57.0")
    result = script("get-pilot-jar.sh", PILOT_COMMIT=release.commit, SVT_CACHE=str(real_cache))
    assert release.artifact_digests[0] in result.stdout
    other = script("get-pilot-jar.sh", PILOT_COMMIT=COMMIT, PILOT_REPO="my checkout")
    assert other.returncode == 2
    assert "in my checkout, then set PILOT_GLUE_CLASSPATH" in other.stderr

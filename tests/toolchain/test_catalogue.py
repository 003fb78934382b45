import re

import pytest

from svt.errors import Refusal
from svt.toolchain import catalogue
from svt.toolchain.errors import Unobtainable
from svt.toolchain.plugins import adapter_for, plugin_for
from svt_adapters.packages import PLATFORMS, version_order
from svt_adapters.tools import BUILT_IN

PINNED = [
    (name, label)
    for name, entry in catalogue.entries().items()
    for label in catalogue.labels(name)
    if entry["package"]["kind"] != "requirements"
]
UNBUILT = {("sysml-toolkit-sdk", "linux-aarch64"), ("mercurio", "macos-x86_64")}


def test_releases_come_oldest_first_with_full_commits():
    known = {each.name: each.releases for each in catalogue.implementations()}
    assert set(known) == set(BUILT_IN)
    assert known["sysml-toolkit"] == ()
    for releases in known.values():
        labels = [release.label for release in releases]
        assert labels == sorted(labels, key=version_order)
        assert all(re.fullmatch("[0-9a-f]{40}", release.commit) for release in releases)


@pytest.mark.parametrize(("name", "label"), PINNED)
def test_every_platform_has_a_whole_pin_or_is_refused_by_name(name, label):
    for platform in PLATFORMS:
        if (name, platform) in UNBUILT:
            with pytest.raises(Unobtainable, match=f"{name} {label} has no build for {platform}"):
                catalogue.package_for(name, label, platform)
            continue
        package = catalogue.package_for(name, label, platform)
        assert re.fullmatch("[0-9a-f]{128}", package.sha256 + package.binary_digest)
        assert package.library_digest or not package.library


@pytest.mark.parametrize("label", catalogue.labels("opensysml"))
def test_a_release_accepts_the_grpc_servers_that_the_client_lists(label):
    digests, servers = (
        catalogue.find_release("opensysml", label).artifact_digests,
        plugin_for("opensysml").server_digests(label),
    )
    assert set(servers) == set(PLATFORMS)
    assert set(servers.values()) < set(digests)
    assert len(set(digests)) == 2 * len(PLATFORMS)


@pytest.mark.parametrize("version", ["0.11.0", "v0.11.0", " V0.11.0 ", "ddf4df0", "DDF4DF00037D"])
def test_a_release_is_found_by_label_or_commit(version):
    assert catalogue.find_release("opensysml", version).label == "0.11.0"


@pytest.mark.parametrize("version", ["", "d", "0.11", "0.57.0", "fc3c14af"])
def test_a_release_is_never_guessed(version):
    assert catalogue.find_release("opensysml", version) is None


@pytest.mark.parametrize(
    ("implementation", "route"),
    [
        ("opensysml", "kernel"),
        ("opensysml", "grpc"),
        ("pilot-implementation", "jar"),
        ("sysml-toolkit-sdk", "sdk"),
        ("sysml-toolkit", "cli"),
        ("never-configured", "jsonl"),
    ],
)
def test_stored_output_of_every_route_can_be_read_without_the_tool(implementation, route):
    assert adapter_for(implementation, route).route == route


def test_an_unknown_route_is_refused():
    with pytest.raises(Refusal, match="'jar' to opensysml"):
        adapter_for("opensysml", "jar")

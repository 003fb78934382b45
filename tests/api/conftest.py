"""The shipped cases of Annex A in a ledger of their own, and a stand-in server to run them on."""

import os
import threading
from pathlib import Path

import pytest

from api.stand_in import StandIn
from desk import Desk
from svt_adapters.rest.client import RestClient
from svt_adapters.rest.connection import ServerConnection
from svt_adapters.rest.own_data import OwnData


class ApiDesk(Desk):
    def declare_url(self, url, extra=""):
        self.config.write_text(f'[implementations.acme]\nurl = "{url}"\n{extra}\n')

    def ask(self, *cases, writes=True, options=(), exits=0):
        """The results by case id, less its `api-`."""
        chosen = [f"--testcase=api-{case}" for case in cases] or ["--all"]
        chosen += ["--option=writes=on"] if writes else []
        rows = self.lines("try", "--implementation=acme", *chosen, *options, exits=exits)
        return {row["testcase"].removeprefix("api-"): row for row in rows}

    def stored(self):
        """All that svt has written."""
        return b"".join(path.read_bytes() for path in self.root.rglob("*") if path.is_file())


@pytest.fixture(scope="session")
def _annex(tmp_path_factory):
    folder = tmp_path_factory.mktemp("annex")
    nowhere = Desk(folder, folder / "none.toml")
    nowhere.env["SVT_ROOT"] = None
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        nowhere("testcase", "export", "--category=api", "--out", "cases.yaml")
    desk = Desk(folder / "root", nowhere.config)
    desk("init", "--empty")
    desk("testcase", "import", folder / "cases.yaml")
    return desk


@pytest.fixture
def serve():
    started = []

    def start():
        started.append(server := StandIn(prefix="/api"))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return server

    yield start
    for server in started:
        server.shutdown()
        server.server_close()


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def annex(_annex, server, tmp_path):
    """Its implementation `acme` is `server`, by URL."""
    desk = ApiDesk(_annex.copy(tmp_path / "root").root, tmp_path / "config.toml")
    desk.env |= {name: None for name in os.environ if name.lower().endswith("_proxy")}
    desk.declare_url(server.url)
    return desk


@pytest.fixture
def filled(server):
    """The server with two projects of someone else's."""
    connection = ServerConnection(server.url, is_local=True)
    data = OwnData(RestClient(connection, 60, True), ["external_relationships", "project_usages"])
    assert data.branch != data.other_branch
    connection.close()
    for number, project in enumerate(server.store.every("Project")):
        project |= {"name": f"Plant {number}", "description": None}
    server.asked.clear()
    return server


@pytest.fixture(scope="session")
def published():
    """A checkout of Systems-Modeling/SysML-v2-API-Services, whose files we may not ship."""
    if not (folder := os.environ.get("SVT_API_SERVICES_DIR")):
        pytest.skip("set SVT_API_SERVICES_DIR to a checkout of SysML-v2-API-Services")
    return Path(folder)

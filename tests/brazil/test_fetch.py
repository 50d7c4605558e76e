import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from comite.errors import ComiteError
from comite.papers.brazil.fetch import fetch_exports, track_exports
from comite.papers.brazil.recipe import EXPORTS, Recipe
from tests.brazil.made_up import ATLAS, ATLAS_CSV, TABNET_DOWNLOAD, save

FILES = {"atlas.csv": ATLAS_CSV, "beds.csv": TABNET_DOWNLOAD}
BEDS = {"file": "beds.csv", "layout": "tabnet", "absent": "zero", "columns": {"beds": "Total"}}


@pytest.fixture
def public(tmp_path):
    for name, text in FILES.items():
        save(tmp_path / "public" / name, text)
    return tmp_path / "public"


@pytest.fixture
def recipe(public, monkeypatch):
    """Its addresses are those of a server on this machine."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=public)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        sources = {
            source["file"]: {
                **source,
                "sha256": hashlib.sha256(FILES[source["file"]].encode()).hexdigest(),
                "url": f"http://127.0.0.1:{server.server_port}/{source['file']}",
            }
            for source in (ATLAS, BEDS)
        }
        yield Recipe(rows="atlas.csv", label={"column": "rate", "above": 25}, sources=sources)
        server.shutdown()


def fetched(root):
    return {path.name: path.read_text(encoding="utf-8") for path in (root / EXPORTS).glob("*")}


def test_files_are_downloaded_once(recipe, public, tmp_path):
    fetch_exports(recipe, tmp_path)
    assert fetched(tmp_path) == FILES
    (public / "atlas.csv").unlink()
    (tmp_path / EXPORTS / "beds.csv").unlink()
    fetch_exports(recipe, tmp_path)
    assert fetched(tmp_path) == FILES


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_text("other"), "does not match its checksum"),
        (lambda path: path.unlink(), "404"),
    ],
)
def test_a_failed_download_changes_nothing(recipe, public, tmp_path, spoil, message):
    spoil(public / "beds.csv")
    with pytest.raises(ComiteError, match=rf"beds\.csv.*{message}.*--from"):
        fetch_exports(recipe, tmp_path)
    assert not (tmp_path / "data").exists()


def test_a_folder_is_searched_by_checksum(recipe, tmp_path):
    save(tmp_path / "mine/deep/down/A1821.txt", ATLAS_CSV)
    save(tmp_path / "mine/beds.csv", "a namesake")
    with pytest.raises(ComiteError, match=r"checksum of beds\.csv, so nothing was copied"):
        fetch_exports(recipe, tmp_path, tmp_path / "mine")
    assert fetched(tmp_path) == {}
    save(tmp_path / "mine/leitos (1).csv", TABNET_DOWNLOAD)
    fetch_exports(recipe, tmp_path, tmp_path / "mine")
    assert fetched(tmp_path) == FILES


def test_a_changed_file_is_never_replaced(recipe, tmp_path):
    save(tmp_path / EXPORTS / "beds.csv", "my corrections")
    with pytest.raises(ComiteError, match="not the pinned copy"):
        fetch_exports(recipe, tmp_path)
    assert fetched(tmp_path) == {"beds.csv": "my corrections"}


def test_no_pointer_is_written_for_a_part_of_the_exports(recipe, tmp_path):
    save(tmp_path / EXPORTS / "atlas.csv", ATLAS_CSV)
    with pytest.raises(ComiteError, match=r"lacks beds\.csv"):
        track_exports(recipe, tmp_path)

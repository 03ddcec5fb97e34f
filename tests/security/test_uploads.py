"""What an upload can cost the server, and where its name can lead."""

import pytest
from waitress.adjustments import Adjustments

from annotation.judging.sheet_process import read_confined
from annotation.judging.sheets import read_sheet
from benchmarks.limits.files import spread_workbook
from dsre_app import bodies
from dsre_app.api.tokens import issue_token
from modeling.errors import InputError
from modeling.experiments import files
from modeling.workbooks import write_workbook

SIZES = [2 * 10**6, 3 * 10**6, 600 * 10**6, 5 * 10**9]


@pytest.fixture
def parser_of(db, monkeypatch):
    """The server's parser, once it has read these headers."""
    monkeypatch.setattr(bodies, "close_old_connections", lambda: None)  # The test's transaction.

    def parser_of(*headers):
        parser = bodies.Channel.parser_class(Adjustments())
        parser.received("\r\n".join(["POST / HTTP/1.1", "Host: site", *headers, "", ""]).encode())
        return parser

    return parser_of


def test_the_server_waits_only_for_a_body_that_its_sender_may_send(
    parser_of, researcher, first, client_of
):
    def taken(header):
        return sum(not parser_of(header, f"Content-Length: {size}").error for size in SIZES)

    for user, count in (first, 2), (researcher, 3):
        assert taken(f"Cookie: sessionid={client_of(user).session.session_key}") == count
        assert taken(f"Authorization: Bearer {issue_token(user)}") == count
    assert taken("Cookie: sessionid=made-up-by-a-stranger") == taken("Authorization: Bearer x") == 1


def test_a_strangers_body_of_unstated_length_is_cut_off(parser_of):
    parser = parser_of("Transfer-Encoding: chunked")
    for _ in range(3):
        parser.received(b"100000\r\n" + b"a" * 2**20 + b"\r\n")
    assert "Sign in" in parser.error.body
    parser.close()


def test_a_small_workbook_cannot_take_the_sites_memory(tmp_path):
    spread_workbook(path := tmp_path / "sheet.xlsx", 99 * 10**6)
    with pytest.raises(InputError, match="1 GB of memory"):
        read_confined(path)


def test_a_confined_reading_gives_the_same_answers(tmp_path):
    with (path := tmp_path / "sheet.xlsx").open("wb") as file:
        write_workbook(file, {"Items": [("item", "verdict", "note"), (7, "yes", "北京\n😀")]})
    assert read_confined(path, simulated=True) == read_sheet(path, simulated=True) != []


@pytest.mark.parametrize("name", ["../../up.csv", "/up.csv", "..\\..\\up.csv", "-x", "a" * 300])
def test_an_upload_stays_in_its_folder(storage, rf, name):
    part = f'Content-Disposition: form-data; name="file"; filename="{name}"'
    body = f"--edge\r\n{part}\r\n\r\ntext\r\n--edge--\r\n"
    request = rf.generic("POST", "/", body, "multipart/form-data; boundary=edge")
    with files.briefly_stored(request.FILES["file"]) as path:
        assert path.resolve().parent.parent == storage / "uploads"

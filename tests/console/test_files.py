import re

import pytest

from regulars.http.routes.console import FOLDER

FILES = sorted(FOLDER.iterdir())


def test_every_file_is_served_without_a_key_under_the_policy(service):
    types = {".js": "text/javascript", ".css": "text/css", ".html": "text/html", ".svg": "image/svg+xml"}
    for file in FILES:
        response = service.send("GET", f"/console/{file.name}", key=None)
        assert response.content == file.read_bytes()
        assert response.headers["content-type"].partition(";")[0] == types[file.suffix]
        assert response.headers["x-content-type-options"] == "nosniff"
        policy = response.headers["content-security-policy"]
        assert policy.startswith("default-src 'none'")
        assert not re.search(r"unsafe|http|data:|\*", policy)


def test_a_trailing_slash_leads_to_the_page(service):
    response = service.send("GET", "/console/", key=None, follow_redirects=True)
    assert response.url.path == "/console"
    assert "console/main.js" in response.text


def test_nothing_outside_the_folder_is_served(service):
    for name in ("..%2Ferrors.py", "..%5Cerrors.py", "%2E%2E", "main.js%00", "MAIN.JS", "absent.js"):
        response = service.send("GET", f"/console/{name}", key=None)
        assert (response.status_code, response.json()["error"]["code"]) == (404, "not_found")


@pytest.mark.parametrize("path", ["activity", "npcs/goldie/timeline?server_id=a"])
def test_data_needs_the_admin_key(service, path):
    keys = None, service.game_key, service.admin_key
    assert [service.send("GET", f"/v1/admin/console/{path}", key=key).status_code for key in keys] == [401, 403, 200]


def test_no_script_parses_markup():
    parsing = re.compile(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|DOMParser|\beval\(")
    assert [file.name for file in FILES if parsing.search(file.read_text("utf-8"))] == []

def test_the_address_that_serve_prints_leads_to_the_console(service):
    response = service.send("GET", "/", key=None, follow_redirects=True)
    assert (response.status_code, response.url.path) == (200, "/console")


def test_a_wrong_method_is_told_the_right_one(service):
    response = service.send("GET", "/v1/events")
    assert (response.status_code, response.json()["error"]["code"]) == (405, "wrong_method")
    assert response.headers["Allow"] == "POST"


def test_a_monitor_may_ask_with_head(service):
    assert [service.send("HEAD", path, key=None).status_code for path in ("/healthz", "/readyz")] == [200, 200]

from tests.support.client import MIRA, chat


def test_a_dry_run_changes_nothing_wherever_it_stands_and_however_it_is_spelt(service):
    service.post("a", chat(MIRA, "hi"), chat(MIRA, "hi", npc="marla"))
    before = service.journal()
    for name in ("dry_run", "dry-run", "dryRun"):
        for method, path, form in (("DELETE", "", {}), ("POST", "/merge", {"into": "marla"})):
            route = f"/v1/admin/npcs/goldie{path}"
            assert service.ok(method, route, form | {name: True})["dry_run"]
            assert service.ok(method, f"{route}?{name}=true", form)["dry_run"]
    assert service.journal() == before != []
    assert not service.ok("DELETE", "/v1/admin/npcs/goldie?dry_run=false")["dry_run"]

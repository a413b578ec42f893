from collections import namedtuple

from regulars.services.admin import disk
from tests.support.databases import earlier


def sample(service):
    service.call(lambda runtime: disk.sampling(runtime.database).step())


def finding(service):
    return next(each for each in service.ok("GET", "/v1/admin/doctor?quick=1")["checks"] if each["name"] == "disk")


def test_the_growth_is_measured_from_samples_and_the_advice_names_the_setting(service):
    service.configure()
    sample(service)
    assert service.ok("GET", "/v1/admin/disk")["bytes_per_day"] is None
    assert "once the service has run for an hour" in finding(service)["finding"]

    service.sql(f"update regulars.disk_samples set hour = hour - 48, {earlier('taken', '2 days')}, bytes = bytes - 6e8")
    sample(service)
    assert round(service.ok("GET", "/v1/admin/disk")["bytes_per_day"] / 1e7) == 30
    assert "near 27.0 GB, run `regulars defaults set prune_after_days=90`" in finding(service)["finding"]

    service.ok("PATCH", "/v1/admin/defaults", {"prune_after_days": 90})
    assert service.ok("GET", "/v1/admin/disk")["advice"] is None


def test_a_disk_that_is_about_to_fill_is_a_fault(service, monkeypatch):
    service.configure()
    sample(service)
    service.sql(f"update regulars.disk_samples set {earlier('taken', '1 day')}, bytes = bytes - 1e9")
    monkeypatch.setitem(vars(service.runtime.settings), "database_url", None)  # As if it were the embedded one.
    monkeypatch.setattr(disk.shutil, "disk_usage", lambda _: namedtuple("Usage", "free")(10_500_000_000))
    check = finding(service)
    assert not check["ok"] and "full in 10 days" in check["finding"] and "prune_after_days=5`" in check["fix"]

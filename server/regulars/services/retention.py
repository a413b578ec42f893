from regulars.services.jobs import Job
from regulars.services.runtime import Runtime


def jobs(runtime: Runtime) -> list[Job]:
    return []

from regulars.services.runtime import Runtime


async def play_demo(runtime: Runtime) -> None:
    pass

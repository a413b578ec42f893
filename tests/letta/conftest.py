from tests.support.voice_fixtures import *  # noqa: F403

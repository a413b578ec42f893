from pathlib import Path

import pytest

from regulars.errors import Problem
from regulars.settings import Settings, load_settings


@pytest.fixture
def given(tmp_path, monkeypatch):
    def load(env_file="", data_dir=None, **variables):
        (tmp_path / ".env").write_text(env_file)
        monkeypatch.chdir(tmp_path)
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return load_settings(data_dir)

    return load


def test_a_flag_comes_before_the_environment_and_that_before_the_file(given):
    file = "REGULARS_DATA_DIR=file\nREGULARS_MODEL=file\nREGULARS_LOG_LEVEL=DEBUG\nOTHER=1"
    settings = given(file, Path("flag"), REGULARS_DATA_DIR="variable", REGULARS_MODEL=" variable ")
    assert (settings.data_dir, settings.model, settings.log_level) == (Path("flag"), "variable", "debug")


def test_a_blank_variable_unsets_what_the_file_says(given):
    assert given("REGULARS_DATABASE_URL=postgres://127.0.0.1/a", REGULARS_DATABASE_URL=" ").database_url is None


def test_another_programs_variables_are_not_read(given):
    assert given("model=theirs\nMODEL=theirs", log_level="loud").model == Settings().model


def test_a_bad_value_is_named_by_its_variable_and_not_repeated(given):
    with pytest.raises(Problem, match=r"^REGULARS_GAME_KEY should be 16") as raised:
        given(REGULARS_GAME_KEY="secret")
    assert "secret" not in raised.value.message


def test_settings_built_directly_read_no_variables(given):
    assert given("LETTA_API_KEY=theirs", ANTHROPIC_API_KEY="theirs").anthropic_api_key is not None
    assert (Settings().anthropic_api_key, Settings().letta_api_key) == (None, None)

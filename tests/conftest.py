from types import SimpleNamespace

import pytest
from hypothesis import settings

from ctxaudit.cli import main
from ctxaudit.usage.stores import formats

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def home(tmp_path_factory):
    """The home folder that `cli` gives to `ctxaudit usage`, so that no test reads anyone's transcripts."""
    return tmp_path_factory.mktemp("home").resolve()


@pytest.fixture
def cli(capsys, monkeypatch, request):
    """Run the command line in this process: `cli("guards", path).out`."""
    monkeypatch.setenv("CTXAUDIT_TRACEBACK", "1")

    def run(*words, **variables):
        try:
            with monkeypatch.context() as patch:
                if words[:1] == ("usage",):
                    patch.setenv("HOME", str(request.getfixturevalue("home")))
                    for form in formats().values():
                        patch.delenv(form.variable, raising=False)
                for name, value in variables.items():
                    patch.setenv(name, str(value))
                code = main([str(word) for word in words])
        except SystemExit as stop:
            code = stop.code
        out, err = capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    return run

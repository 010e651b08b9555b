import json

import pytest

from tests.support import commit
from tests.usage.ferry import FILES


@pytest.fixture
def root(tmp_path):
    commit(folder := tmp_path.resolve() / "ferry", FILES)
    return folder


@pytest.fixture
def report(cli, root, home):
    """Saves these transcripts, and gives the JSON."""

    def run(*transcripts, options=(), path=root, **variables):
        for transcript in transcripts:
            transcript.save(home)
        result = cli("usage", path, "--format", "json", *options, **variables)
        assert result.code == 0, result.err
        return json.loads(result.out)

    return run

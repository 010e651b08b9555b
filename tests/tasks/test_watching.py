"""A suggested command has to exit."""

import json

import pytest

from tests.support import findings_of


@pytest.mark.parametrize(
    ("scripts", "lock", "line"),
    [
        ({"test": "jest --watchAll"}, "package-lock.json", "npm test -- --watchAll=false"),
        ({"test": "jest --watch"}, "pnpm-lock.yaml", "pnpm test --watch=false"),
        ({"test": "react-scripts test"}, "package-lock.json", "npm test -- --watchAll=false"),
        ({"test": "ng test"}, "package-lock.json", "npm test -- --watch=false"),
        ({"test": "vitest watch"}, "package-lock.json", "npm test -- --run"),
        ({"test": "nodemon --exec mocha", "test:unit": "mocha"}, "package-lock.json", "npm run test:unit"),
        ({"test": "jest --watch && echo done", "lint": "eslint ."}, "package-lock.json", "npm run lint"),
        ({"test": "jest -w 2"}, "package-lock.json", "npm test"),
        ({"test": "ng test --no-watch"}, "package-lock.json", "npm test"),
    ],
)
def test_the_suggested_check_runs_once(tmp_path, scripts, lock, line):
    files = {"package.json": json.dumps({"scripts": scripts}), lock: "{}", "AGENTS.md": "Prices are net.\n"}
    [finding] = findings_of("no-verification", tmp_path, files)
    assert f"`{line}`" in finding.fix


def test_a_watcher_is_no_guess_that_works(tmp_path):
    files = {"package.json": '{"scripts": {"test": "mocha -w"}}', "AGENTS.md": "Prices are net.\n"}
    [finding] = findings_of("missing-command", tmp_path, files)
    assert "never exits" in finding.message and "-- --watch=false" in finding.fix

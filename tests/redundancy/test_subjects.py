import pytest

from ctxaudit.documents import Document
from ctxaudit.redundancy.subjects import subject_of
from tests.support import repo_with


@pytest.mark.parametrize("space", [" ", "\t", "\u00a0"])
def test_any_space_before_the_dash_ends_a_label(tmp_path, space):
    (block,) = Document("a.md", f"- src/parser.py{space}- reads the orders and hands them on").blocks
    subject = subject_of(repo_with(tmp_path, {"src/parser.py": ""}), "a.md", "", block, 8)
    assert (subject.topic, subject.label) == ("path", "src/parser.py")

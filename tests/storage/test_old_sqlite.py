"""The SQL uses no syntax that the oldest supported SQLite, 3.27, lacks."""

import re

from tests.servers import ROOT

# NULLS FIRST and NULLS LAST came in 3.30, and RETURNING and DROP COLUMN in 3.35.
UNSUPPORTED_SYNTAX = re.compile(
    r"nulls_(first|last)|NULLS (FIRST|LAST)|\.returning\(|RETURNING|op\.drop_column"
)


def test_no_statement_needs_a_newer_sqlite():
    sources = {path.name: path.read_text("utf-8") for path in (ROOT / "app/storage").rglob("*.py")}
    assert "challenges.py" in sources
    assert [name for name, text in sources.items() if UNSUPPORTED_SYNTAX.search(text)] == []

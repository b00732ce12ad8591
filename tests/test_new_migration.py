import pytest

from app.storage.migrate import REVISIONS
from tests.checkout import append_code, copy_source, run_module

SCHEMA_CHANGE = """
Table("notes", metadata, Column("id", String, primary_key=True))
metadata.tables["players"].append_column(Column("motto", String))
"""


@pytest.mark.slow
def test_a_generated_migration_brings_the_schema_up_to_date(tmp_path):
    def generate_migration(name):
        result = run_module(tmp_path, "scripts.new_migration", name, "A description.")
        assert result.returncode == 0, result.stderr
        [path] = tmp_path.glob(f"app/storage/migrations/versions/*_{name}.py")
        return path

    copy_source(tmp_path)
    append_code(tmp_path / "app/storage/tables/identity.py", SCHEMA_CHANGE)
    path = generate_migration("notes")
    assert path.name == f"{len(REVISIONS) + 1:04}_notes.py"
    assert "create_table('notes'" in path.read_text()
    assert "add_column(sa.Column('motto'" in path.read_text()
    # The second run applies the first migration, and finds no difference left.
    assert generate_migration("empty").read_text().endswith("def upgrade() -> None:\n    pass\n")

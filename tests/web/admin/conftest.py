import pytest

from tests.web.admin.helpers import create_admin


@pytest.fixture
def admin(app):
    return create_admin(app, "Host")

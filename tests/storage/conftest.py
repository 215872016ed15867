import pytest
from pydantic import SecretStr

from bot.storage.connect import open_database
from bot.storage.repository import Repository


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def database_url(request):
    return (
        SecretStr(request.getfixturevalue("postgres_url")) if request.param == "postgres" else None
    )


@pytest.fixture
async def record_repository(database, database_url):
    driver = await open_database(database, database_url)
    yield Repository(driver)
    await driver.close()

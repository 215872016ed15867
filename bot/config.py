"""Define the typed settings, read from the environment or a .env file."""

import os
from pathlib import Path
from typing import Annotated, Literal, Self

from platformdirs import user_data_path
from pydantic import (
    BeforeValidator,
    Field,
    HttpUrl,
    SecretStr,
    WebsocketUrl,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

LogLevel = Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)]


def _get_default_database_path() -> Path:
    return user_data_path("turnkeeper", appauthor=False) / "turnkeeper.sqlite3"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_file=".env",
        env_file_encoding="utf-8-sig",  # Notepad may add a byte order mark.
        env_ignore_empty=True,
        extra="ignore",
        str_strip_whitespace=True,
        hide_input_in_errors=True,
    )

    discord_token: SecretStr | None = None
    database_path: Path = Field(default_factory=_get_default_database_path)
    # A PostgreSQL URL. If set, it is used instead of `database_path`.
    database_url: SecretStr | None = None
    shard_id: int = Field(default=0, ge=0)
    shard_count: int = Field(default=1, ge=1)
    health_port: int | None = Field(default=None, ge=1, le=65535)
    discord_api_url: HttpUrl | None = None
    discord_gateway_url: WebsocketUrl | None = None
    # Maximum commands per user per minute; 0 disables the limit.
    rate_limit: int = Field(default=120, ge=0)
    log_level: LogLevel = "INFO"

    @field_validator("database_path", mode="before")
    @classmethod
    def _validate_database_path(cls, raw_path: str | Path) -> Path:
        expanded_path = os.path.expandvars(raw_path).strip()
        # Resolve symbolic links, so that a restore replaces the link's target.
        path = Path(expanded_path).expanduser().resolve()
        if expanded_path.endswith(("/", "\\")) or path.is_dir():
            raise ValueError(f"{path} is a directory. Specify a file, such as turnkeeper.sqlite3")
        return path

    @field_validator("discord_token")
    @classmethod
    def _validate_discord_token(cls, token: SecretStr | None) -> SecretStr | None:
        if token and len(token.get_secret_value().split()) > 1:
            raise ValueError("the value contains whitespace. Specify only the token")
        return token

    @model_validator(mode="after")
    def _validate_sharding(self) -> Self:
        if self.shard_id >= self.shard_count:
            raise ValueError("SHARD_ID is zero-based and must be less than SHARD_COUNT")
        if self.shard_count > 1 and self.database_url is None:
            raise ValueError("SHARD_COUNT above 1 requires DATABASE_URL: shards share one database")
        return self

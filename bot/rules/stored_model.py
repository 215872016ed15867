"""Define the base class of every model whose JSON is stored."""

from pydantic import BaseModel, ConfigDict


class StoredModel(BaseModel):
    """A model that is read and written under its field aliases.

    Serialized keys are permanent: they occur in records, events, undo snapshots and character
    files. To rename a field, keep its stored key as `Field(alias=...)`.
    """

    model_config = ConfigDict(serialize_by_alias=True, validate_by_name=True)

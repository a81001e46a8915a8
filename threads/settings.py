"""Every setting, read in one place. Each has an environment variable: its name in capitals after `WHYTHREAD_`."""

import os
from datetime import time
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import platformdirs
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from whythread.threads.errors import InvalidInput, describe

Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    home: Folder = Field(default_factory=lambda: platformdirs.user_data_path("whythread"))
    database_url: str | None = Field(None, repr=False)
    cache: Folder = Field(default_factory=lambda: platformdirs.user_cache_path("whythread"))
    encoder_dir: Folder | None = None
    dream_at: time | Literal["never"] = time(3)
    log_level: Literal["info", "warning", "error"] = "warning"
    detector: Literal["local", "claude"] = "local"
    claude_model: str = "claude-sonnet-5-6"
    claude_base_url: str | None = None
    claude_daily_tokens: int = Field(2_000_000, ge=0)
    claude_timeout: float = Field(300, gt=0)

    @property
    def with_claude(self) -> bool:
        return self.detector == "claude"

    @classmethod
    def from_environment(cls, **given: Any) -> Self:
        """What is `given`, unless it is None, comes before the environment."""
        found = {name: os.environ.get(f"WHYTHREAD_{name.upper()}") or None for name in cls.model_fields}
        if given.get("home"):
            found["database_url"] = None
        chosen = {name: value for source in (found, given) for name, value in source.items() if value is not None}
        try:
            return cls(**chosen)
        except ValidationError as error:
            faults = ({**fault, "loc": [f"WHYTHREAD_{fault['loc'][0]}".upper()]} for fault in error.errors()[:1])
            raise InvalidInput(describe(faults)) from None

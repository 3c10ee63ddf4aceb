"""Which model to call, and within what limits."""

from pydantic import BaseModel, NonNegativeFloat, PositiveFloat, PositiveInt, SecretStr


class ModelConfig(BaseModel):
    model: str | None = None
    """Anything that litellm reaches, as `provider/name`. With none, nothing leaves the machine."""
    api_base: str | None = None
    api_key: SecretStr | None = None
    timeout: PositiveFloat = 120
    """Seconds for one call."""
    concurrency: PositiveInt = 8
    requests_per_minute: PositiveFloat | None = None
    max_output_tokens: PositiveInt = 4096
    max_cost: NonNegativeFloat | None = None
    """US dollars for one command."""
    input_price: NonNegativeFloat | None = None
    """US dollars for a million tokens, where litellm does not know the model."""
    output_price: NonNegativeFloat | None = None


class ModelError(Exception):
    """The model gave no usable reply."""


class BadReply(ModelError):
    """The model answered, and the answer does not hold up."""


class TooLong(ModelError):
    """The prompt does not fit the model's context."""


class ProviderError(Exception):
    """One request that got no reply."""

    def __init__(
        self, message: str, status: int | None, too_long: bool = False, retry_after: float = 0
    ) -> None:
        super().__init__(message)
        self.status, self.too_long, self.retry_after = status, too_long, retry_after

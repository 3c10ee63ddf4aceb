"""One request to a model through litellm, which no other module imports."""

import logging
import os
import threading
import warnings
from functools import cache
from typing import Any

from judges.llm.config import ModelConfig, ProviderError
from judges.redaction import remove_secrets

_importing = threading.Lock()


@cache
def _litellm() -> Any:
    with _importing:
        # Without these, the import downloads a price list and reads the nearest `.env`.
        os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
        os.environ.setdefault("LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS", "True")
        os.environ.setdefault("LITELLM_OFFLINE_MODE", "true")
        os.environ.setdefault("LITELLM_MODE", "PRODUCTION")
        warnings.filterwarnings(
            "ignore", "Items? .* on TypedDict class", UserWarning
        )  # pydantic on litellm's types
        import litellm

        litellm.suppress_debug_info = True
        logging.getLogger("LiteLLM").setLevel(logging.CRITICAL)
        return litellm


def complete(config: ModelConfig, request: dict[str, Any]) -> dict[str, Any]:
    """The reply's `message`, `finish_reason` and tokens. Tried once; raises `ProviderError`."""
    litellm = _litellm()
    key = config.api_key and config.api_key.get_secret_value()
    try:
        response = litellm.completion(
            **request, api_base=config.api_base, api_key=key, num_retries=0, max_retries=0, drop_params=True
        )
    except Exception as error:  # providers' adapters raise more than litellm's own error types
        cause = str(error).strip().partition("\n")[0]
        wait = (getattr(error, "litellm_response_headers", None) or {}).get("retry-after", "")
        status = getattr(error, "status_code", None)
        raise ProviderError(
            remove_secrets(cause.replace(key, "[REDACTED]") if key and len(key) > 7 else cause)[:300],
            status if isinstance(status, int) else None,
            too_long=isinstance(error, litellm.ContextWindowExceededError),
            retry_after=float(wait) if wait.isdecimal() else 0,
        ) from None
    choice, used = response.choices[0] if response.choices else None, getattr(response, "usage", None)
    return {
        "message": choice.message.model_dump(exclude_none=True) if choice else None,
        "finish_reason": choice.finish_reason if choice else None,
        "tokens": [used.prompt_tokens, used.completion_tokens] if used and used.prompt_tokens else None,
    }


def listed_prices(model: str) -> tuple[float, float] | None:
    """US dollars a token, in and out, from the table that ships with litellm."""
    table = _litellm().model_cost
    known = table.get(model) or table.get(model.partition("/")[2]) or {}
    if "input_cost_per_token" in known and "output_cost_per_token" in known:
        return known["input_cost_per_token"], known["output_cost_per_token"]
    return None

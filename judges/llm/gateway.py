"""The one door to a model: validated replies, bounded retries, a cache, a rate limit and a spending cap."""

import json
import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from typing import Any

from pydantic import BaseModel

from judges.digests import digest
from judges.llm import provider
from judges.llm.cache import ReplyCache
from judges.llm.config import BadReply, CutOff, ModelConfig, ModelError, NoAnswer, ProviderError, TooLong
from judges.llm.limits import Pace, Purse
from judges.llm.prompts import FENCE_END, Prompt
from judges.llm.wire import Message, Reply, ToolNames, read_reply
from judges.redaction import remove_secrets
from judges.transcript import Usage

ATTEMPTS = 3
GIVE_UP_AFTER = 8
"""Calls in a row that got no answer, after which the rest are not tried."""
REPLY_TOKENS, REASONING_TOKENS = 4096, 16_384
"""Room for a reply, unless `max_output_tokens` is set. A model's thinking comes out of the same room."""
LEAST_CACHED = 4096
"""Characters. Providers cache no prompt under about a thousand tokens."""

Transport = Callable[[dict[str, Any]], dict[str, Any]]
logging.getLogger("stamina").setLevel(logging.CRITICAL)  # a retry that helps is no news


@dataclass
class Meter:
    calls: int = 0
    cached: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0
    """None once a model of unknown price has been called."""
    models: list[str] = field(default_factory=list)


class Model:
    """A chat model. One instance serves one command, from any number of threads."""

    def __init__(
        self,
        config: ModelConfig,
        replies: ReplyCache | None = None,
        dry_run: bool = False,
        transport: Transport | None = None,
        allowed: Callable[[], None] = lambda: None,
    ) -> None:
        """`transport` makes one request, as `provider.complete` does. `allowed` may raise before each."""
        if not config.model:
            raise ValueError("no model is set")
        self.name = config.model
        self.config = config
        self.dry_run = dry_run
        self.meter = Meter()
        self._transport = transport or partial(provider.complete, config)
        self._allowed = allowed
        self._replies = replies or ReplyCache()
        self._pace = Pace(config.requests_per_minute)
        self._purse = Purse(config.max_cost)
        self._lock = threading.Lock()
        self._unanswered = 0
        self._gave_up: NoAnswer | None = None
        self.outage: NoAnswer | None = None
        """The last call that failed for good, or could not be made."""
        self.rereads = False
        """Whether several rubrics are asked of each run. If not, a write to the provider's cache is money lost."""
        self._openings: dict[int, threading.Event] = {}
        self.judge = self
        """The model that scores runs. It shares this one's meter, pace and spending cap."""
        if config.judge.model_fields_set:
            judge = self.judge = Model(
                config.reaching(config.judge), self._replies, dry_run, transport, allowed
            )
            judge.meter, judge._lock = self.meter, self._lock
            judge._pace, judge._purse = self._pace, self._purse

    def ask(
        self,
        prompt: Prompt,
        shape: type[Reply],
        verify: Callable[[Reply], object] | None = None,
        trial: int = 0,
    ) -> Reply:
        """The reply as `shape`. `verify` may raise `BadReply`; only a reply that holds up is cached."""
        messages = remove_secrets(prompt.messages)
        schema = _schema(shape)
        key = self._key(messages, schema, trial)
        if known := self._known(key):
            return shape.model_validate_json(known)
        wanted = {"type": "json_schema", "json_schema": {"name": shape.__name__, "schema": schema}}
        with self._after_the_first(messages[-1]["content"]) as options:
            reply = read_reply(
                self.chat(messages, response_format=wanted, **options)[0].get("content") or "", shape
            )
        if verify:
            verify(reply)
        self._replies.put({key: reply.model_dump_json()})
        return reply

    @contextmanager
    def _after_the_first(self, task: str) -> Iterator[dict[str, Any]]:
        """A provider caches a run once it has answered on it, so the other calls that open with it wait for that."""
        opening = task.partition(FENCE_END)[0]
        if not (
            self.rereads
            and len(opening) > LEAST_CACHED
            and provider.listed(self.name).get("supports_prompt_caching")
        ):
            yield {}
            return
        own = threading.Event()
        if (first := self._openings.setdefault(hash(opening), own)) is not own:
            first.wait()
        try:
            yield {"cache_opening": True}
        finally:
            own.set()

    def turn(self, messages: Sequence[Message], tools: Sequence[dict[str, Any]], trial: int = 0) -> Message:
        """The next assistant message of a conversation with tools, each as `{name, description, parameters}`.

        Append it to `messages` as it is, since providers want their signed thinking back, and answer each of its
        `tool_calls` with a `tool` message. A call's name and arguments are the model's, and still to be checked.
        It is cached, so a conversation that is played again costs nothing until it differs.
        """
        sent = [one if one["role"] == "assistant" else remove_secrets(one) for one in messages]
        offered = [{"type": "function", "function": tool} for tool in tools]
        key = self._key(sent, offered, trial)
        if known := self._known(key):
            return dict(json.loads(known))
        message = self.chat(sent, tools=offered or None)[0]
        if not message.get("tool_calls") and not (message.get("content") or "").strip():
            raise BadReply("the model's reply is empty")
        self._replies.put({key: json.dumps(message)})
        return message

    def _key(self, *request: Any) -> str:
        config = self.config
        asked = [self.name, config.api_base, config.max_output_tokens, config.reasoning_effort, config.omit]
        return digest(json.dumps([*asked, *request], sort_keys=True).encode())

    def _known(self, key: str) -> str | None:
        if known := self._replies.get(key):
            with self._lock:
                self.meter.cached += 1
        return known

    def chat(self, messages: list[Message], **options: Any) -> tuple[Message, Usage]:
        """One whole assistant message, and what it used."""
        names = ToolNames()
        if options.get("tools"):
            options["tools"] = [names.sent(tool) for tool in options["tools"]]
        if "tool_choice" in options:
            options["tool_choice"] = names.sent(options["tool_choice"])
        try:
            response = self._answer([names.sent(message) for message in messages], options)
        except NoAnswer as error:
            self.outage = error
            raise
        message = self._whole(response)
        names.restore(message)
        read, written = response["tokens"] or (None, None)
        cost = self._price(read, written or 0) if read and self.prices else None
        return message, Usage(model_calls=1, input_tokens=read, output_tokens=written, cost=cost)

    def _whole(self, response: dict[str, Any]) -> Message:
        message: Message = response["message"] or {}
        refusal = message.get("refusal") or (message.get("provider_specific_fields") or {}).get("refusal")
        if response.get("read_in_part"):
            raise TooLong(
                f"the prompt is too long for {self.name}, which read only {response['tokens'][0]:,} tokens of it; "
                "give its server a larger context"
            )
        if refusal or response["finish_reason"] == "content_filter":
            raise BadReply(f"{self.name} refused to answer: {str(refusal or 'its content filter')[:300]}")
        if response["finish_reason"] == "length":
            raise CutOff(
                "the model's reply was cut off; raise `max_output_tokens`, or lower `reasoning_effort`"
            )
        if not message:
            raise BadReply("the model's reply is empty")
        return message

    def _answer(self, messages: list[Message], options: dict[str, Any]) -> dict[str, Any]:
        import stamina

        # A token is at least one byte, and about four.
        size = len(json.dumps([messages, options], ensure_ascii=False).encode())
        if self.dry_run:
            self._count(size // 4, 200)
            raise ModelError("not called: this is a dry run")
        request = {"model": self.name, "messages": messages, **self._defaults, **options}
        most = self._most(size, request.get("max_tokens"))
        try:
            for attempt in stamina.retry_context(
                on=_worth_retrying, attempts=ATTEMPTS, timeout=None, wait_initial=0.5, wait_max=30
            ):
                with attempt:
                    response = self._call(request, most)
        except ProviderError as error:
            raise self._explained(error) from None
        self._unanswered = 0
        return response

    @cached_property
    def _defaults(self) -> dict[str, Any]:
        config, known = self.config, provider.listed(self.name)
        told_to_think = config.reasoning_effort not in (None, "none")
        room = REASONING_TOKENS if told_to_think or known.get("supports_reasoning") else REPLY_TOKENS
        defaults = {
            "timeout": config.timeout,
            "max_tokens": config.max_output_tokens or min(room, known.get("max_output_tokens") or room),
            "temperature": None if told_to_think else 0,  # providers refuse a temperature beside thinking
            "reasoning_effort": config.reasoning_effort,
        }
        return {
            name: value for name, value in defaults.items() if value is not None and name not in config.omit
        }

    def _most(self, input_tokens: int, room: int | None) -> float:
        """What a call has to set aside under the cap."""
        if self.config.max_cost is None:
            return 0
        if self.prices is None:
            raise NoAnswer(
                f"the price of {self.name} is unknown, so `max_cost` cannot hold; set `input_price` and `output_price`"
            )
        room = room or provider.listed(self.name).get("max_output_tokens")
        if not room:
            raise NoAnswer(f"`max_cost` cannot hold on {self.name} while `omit` leaves out `max_tokens`")
        return self._price(input_tokens, room)

    def _call(self, request: dict[str, Any], most: float) -> dict[str, Any]:
        if self._gave_up:
            raise NoAnswer(str(self._gave_up), self._gave_up.status)
        cost = most
        self._purse.hold(most)
        try:
            self._pace.wait()
            self._allowed()
            response = self._transport(request)
            read, written = response["tokens"] or (0, 0)
            billed = self._count(read, written, response.get("cache_surcharge", 0))
            cost = billed if most and read else most
            return response
        except ProviderError as error:
            # A refusal is free. A call that timed out may have been billed in full.
            cost = most if error.status in (None, 408) else 0
            raise
        finally:
            self._purse.settle(most, cost)

    def _explained(self, error: ProviderError) -> ModelError:
        if error.too_long:
            return TooLong(f"the prompt is too long for {self.name}")
        failure = NoAnswer(f"{self.name} gave no answer: {error}", error.status)
        with self._lock:
            self._unanswered += 1
            if self._unanswered >= GIVE_UP_AFTER or error.status in (401, 403, 404):
                self._gave_up = failure
        return failure

    def _count(self, input_tokens: int, output_tokens: int, cache_surcharge: int = 0) -> float:
        meter, cost = self.meter, self._price(input_tokens + cache_surcharge, output_tokens)
        with self._lock:
            meter.calls += 1
            meter.input_tokens += input_tokens
            meter.output_tokens += output_tokens
            meter.cost = meter.cost + cost if self.prices and meter.cost is not None else None
            if self.name not in meter.models:
                meter.models.append(self.name)
        return cost

    @cached_property
    def prices(self) -> tuple[float, float] | None:
        """US dollars a token, in and out. None is unknown, which is not free."""
        return provider.listed_prices(self.name, self.config)

    def _price(self, input_tokens: int, output_tokens: int) -> float:
        return input_tokens * self.prices[0] + output_tokens * self.prices[1] if self.prices else 0

    def spending(self) -> dict[str, Any]:
        """What this command used or, in a dry run, would use."""
        used = dict(vars(self.meter))
        return {"model": " and ".join(used.pop("models")) or self.name, **used, "dry_run": self.dry_run}


@cache
def _schema(shape: type[BaseModel]) -> dict[str, Any]:
    return shape.model_json_schema()


def _worth_retrying(error: BaseException) -> bool | float:
    """Overload and outages pass; a bad key or request does not. A number is the server's own wait."""
    if not isinstance(error, ProviderError) or not (error.status in (408, 429) or (error.status or 0) >= 500):
        return False
    return min(error.retry_after, 60) or True

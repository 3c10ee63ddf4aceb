"""The floors and peers of `speed`. Each runs as a process of its own, on `answers.jsonl` in the current folder."""

import json
import os
import sys
from pathlib import Path

RUBRIC = "The answer is polite."


def answers():
    with Path("answers.jsonl").open() as lines:
        return [json.loads(line)["messages"][-1]["content"] for line in lines]


def plain(*words):
    assert all(word in answer for answer in answers() for word in words)


def stored():
    """Parses each stored trace, and each of its tools' results."""
    import sqlite3

    for (body,) in sqlite3.connect(".regrade/regrade.db").execute("SELECT body FROM trace_body"):
        for step in json.loads(body)["transcript"]["steps"]:
            if step["role"] == "tool" and step.get("text", "").startswith("{"):
                json.loads(step["text"])


def evaluate(evaluators, at_once=None):
    from pydantic_evals import Case, Dataset

    dataset = Dataset(
        name="answers", cases=[Case(inputs=answer) for answer in answers()], evaluators=evaluators
    )

    async def stored(answer):
        return answer

    report = dataset.evaluate_sync(stored, max_concurrency=at_once, progress=False)
    assert report.averages().assertions == 1


def evals_check(*words):
    from pydantic_evals.evaluators import Contains

    evaluate([Contains(value=word) for word in words])


def evals_judge(url, at_once):
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider
    from pydantic_evals.evaluators import LLMJudge

    profile = {"supports_json_schema_output": True, "default_structured_output_mode": "native"}
    model = OpenAIChatModel("stub", provider=OpenAIProvider(base_url=url, api_key="none"), profile=profile)
    evaluate([LLMJudge(rubric=RUBRIC, model=model)], int(at_once))


def litellm_and_requests(url):
    os.environ.update(
        LITELLM_LOCAL_MODEL_COST_MAP="True",
        LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS="True",
        LITELLM_OFFLINE_MODE="true",
        LITELLM_MODE="PRODUCTION",
    )
    import litellm

    common = {"model": "openai/stub", "api_base": url, "api_key": "none"}
    return litellm, [
        {**common, "messages": [{"role": "user", "content": f"{RUBRIC}\n{answer}"}]} for answer in answers()
    ]


def litellm_threads(url, at_once):
    from concurrent.futures import ThreadPoolExecutor

    litellm, requests = litellm_and_requests(url)
    with ThreadPoolExecutor(int(at_once)) as pool:
        list(pool.map(lambda request: litellm.completion(**request), requests))


def litellm_async(url, at_once):
    import asyncio

    litellm, requests = litellm_and_requests(url)
    slots = asyncio.Semaphore(int(at_once))

    async def one(request):
        async with slots:
            await litellm.acompletion(**request)

    async def every():
        await asyncio.gather(*map(one, requests))

    asyncio.run(every())


def pipe(cases):
    import subprocess

    echo = "import sys\nfor line in sys.stdin: print(line, end='', flush=True)"
    with subprocess.Popen(
        [sys.executable, "-c", echo], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as child:
        for _ in range(2 * int(cases)):
            print("ping", file=child.stdin, flush=True)
            child.stdout.readline()


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])

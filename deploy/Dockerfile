# Build from the repository's root: docker build -f deploy/Dockerfile .
FROM python:3.13-slim
RUN apt-get update && apt-get install -y --no-install-recommends git && rm -rf /var/lib/apt/lists/* \
    && pip install --no-cache-dir uv
WORKDIR /opt/regrade
COPY pyproject.toml uv.lock README.md LICENSE ./
COPY judges judges
COPY loop loop
COPY regrade regrade
COPY reviewer_ui reviewer_ui
RUN uv sync --locked --no-dev --no-editable --all-extras --compile-bytecode --no-cache && useradd --create-home --uid 1000 regrade
ENV PATH=/opt/regrade/.venv/bin:$PATH
USER regrade
WORKDIR /project
ENTRYPOINT ["regrade"]

# Copy to .github/workflows/. It needs no database and no server: the suite's files hold all that the gate uses.
name: Agent regression suite

on: pull_request

permissions:
  contents: read

jobs:
  regrade:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install the agent and Regrade
        run: pip install -r requirements.txt # lists Regrade by its git URL or wheel
      - name: Rerun the agent
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: regrade run --agent my_agent.py:run --env OPENAI_API_KEY --markdown regrade.md --junit regrade.xml
      - name: Show the report
        if: ${{ !cancelled() }}
        run: cat regrade.md >> "$GITHUB_STEP_SUMMARY"

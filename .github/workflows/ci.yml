name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest # comes with Chrome, for the demo's test
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: |
            3.15
            3.14
          cache: pip
          cache-dependency-path: constraints.txt
      - name: Fetch Discord's OpenAPI description
        run: |
          git clone --quiet https://github.com/discord/discord-api-spec "$RUNNER_TEMP/spec"
          git -C "$RUNNER_TEMP/spec" checkout --quiet 74fda0f
          echo "DISCORD_OPENAPI=$RUNNER_TEMP/spec/specs/openapi.json" >> "$GITHUB_ENV"
      - run: .ci/run

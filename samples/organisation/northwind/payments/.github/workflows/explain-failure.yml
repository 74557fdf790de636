name: Explain a failure
on:
  workflow_run:
    workflows: [Nightly]
    types: [completed]
jobs:
  explain:
    if: github.event.workflow_run.conclusion == 'failure'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      actions: read
      contents: read
    steps:
      - uses: actions/checkout@v5
      - run: gh run view ${{ github.event.workflow_run.id }} --log-failed > failure.log
        env:
          GH_TOKEN: ${{ github.token }}
      - id: codex
        uses: openai/codex-action@v1
        with:
          openai-api-key: ${{ secrets.OPENAI_API_KEY }}
          sandbox: read-only
          prompt: Read failure.log, and say in three sentences why the nightly build failed.
      - run: |
          jq -n '{text: env.CAUSE}' | curl --json @- "$SLACK_WEBHOOK"
        env:
          CAUSE: ${{ steps.codex.outputs.final-message }}
          SLACK_WEBHOOK: ${{ secrets.SLACK_WEBHOOK }}

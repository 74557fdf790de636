name: Triage
on:
  workflow_call:
jobs:
  triage:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      issues: write
      models: read
    steps:
      - id: label
        uses: actions/ai-inference@v2
        with:
          model: openai/gpt-4.1-mini
          system-prompt: Answer with one word, bug, question or idea.
          prompt: ${{ github.event.issue.body }}
      - run: gh issue edit "$NUMBER" --add-label "$LABEL"
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
          LABEL: ${{ steps.label.outputs.response }}
          NUMBER: ${{ github.event.issue.number }}

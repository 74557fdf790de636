name: Report gaps in the handbook
on:
  release:
    types: [published]
jobs:
  report:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
      - id: codex
        uses: openai/codex-action@v1
        with:
          openai-api-key: ${{ secrets.OPENAI_API_KEY }}
          sandbox: read-only
          prompt: List what this release changes that support staff must know.
      - run: gh issue create --repo northwind/handbook --title "A release needs new pages" --body "$GAPS"
        env:
          GAPS: ${{ steps.codex.outputs.final-message }}
          GH_TOKEN: ${{ secrets.HANDBOOK_TOKEN }}

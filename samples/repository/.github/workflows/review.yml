name: Review
on:
  pull_request:
    types: [opened]
jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/ask-claude
        with:
          api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          prompt: Review pull request ${{ github.event.number }} for bugs, and leave one comment.
          tools: Bash(gh pr diff:*),Bash(gh pr comment:*)

name: Review
on:
  pull_request:
    types: [opened]
jobs:
  review:
    permissions:
      contents: read
      pull-requests: write
    uses: northwind/shared-agents/.github/workflows/review.yml@main
    with:
      focus: bugs and accessibility
    secrets:
      ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}

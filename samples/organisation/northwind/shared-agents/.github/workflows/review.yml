name: Review
on:
  workflow_call:
    inputs:
      focus:
        type: string
        default: bugs
    secrets:
      ANTHROPIC_API_KEY:
        required: true
jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
      - uses: anthropics/claude-code-action@v1
        with:
          anthropic_api_key: ${{ secrets.ANTHROPIC_API_KEY }}
          github_token: ${{ github.token }}
          prompt: Review pull request ${{ github.event.number }} for ${{ inputs.focus }}, and leave one comment.
          claude_args: --allowedTools "Bash(gh pr diff:*),Bash(gh pr comment:*)"

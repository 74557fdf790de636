name: Ask Claude
description: Runs Claude with the team's model and limits.
inputs:
  prompt:
    description: What to do.
  tools:
    description: The tools that it may use.
  api-key:
    description: The key to Anthropic's API.
runs:
  using: composite
  steps:
    - uses: anthropics/claude-code-action@v1
      with:
        anthropic_api_key: ${{ inputs.api-key }}
        github_token: ${{ github.token }}
        prompt: ${{ inputs.prompt }}
        claude_args: --model claude-sonnet-4-5 --max-turns 30 --allowedTools "${{ inputs.tools }}"

name: Triage
on:
  issues:
    types: [opened]
jobs:
  triage:
    permissions:
      issues: write
      models: read
    uses: northwind/shared-agents/.github/workflows/triage.yml@main

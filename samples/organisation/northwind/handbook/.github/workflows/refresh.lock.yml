# gh-aw-metadata: {"schema_version":"v4","agent_id":"copilot"}
name: "Refresh the handbook"
on:
  schedule:
    - cron: "17 6 * * 1"
  workflow_dispatch:
jobs:
  agent:
    env:
      GH_AW_SAFE_OUTPUTS_CONFIG: "{\"create_pull_request\":{\"max\":1},\"noop\":{}}"

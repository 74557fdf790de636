# gh-aw-metadata: {"schema_version":"v4","agent_id":"copilot"}
name: "Triage"
on:
  issues:
    types: [opened]
jobs:
  agent:
    env:
      GH_AW_SAFE_OUTPUTS_CONFIG: "{\"add_comment\":{\"max\":1},\"add_labels\":{},\"noop\":{}}"

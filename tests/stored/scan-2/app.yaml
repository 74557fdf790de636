# looparch-scan:2
# `looparch scan` wrote this file from agent workflows, and the next scan replaces it.
# To add to it, name it under `include` in your own file, and use `amend` there.
id: app
name: app
repositories:
  - {id: app, name: app, url: 'https://github.com/acme/app'}
unread:
  - source: .github/workflows/broken.yml:2
    reason: the indentation of this line fits nothing above it
    repositoryId: app
systems:
  - id: app-code
    name: Code
    repository: https://github.com/acme/app
    repositoryId: app
    area: code
    icon: lucide:code-xml
    sensitive: true
  - id: app-issues
    name: Issues
    url: https://github.com/acme/app/issues
    repository: https://github.com/acme/app
    repositoryId: app
    area: issues
    icon: lucide:circle-dot
    untrusted: true
loops:
  - id: app-triage
    name: Triage
    origin: workflow
    source: .github/workflows/triage.yml:4
    repository: https://github.com/acme/app
    repositoryId: app
    url: https://github.com/acme/app/actions/workflows/triage.yml
    agent: Claude Code
    startedBy: members
    tools:
      - Read
      - Glob
      - Grep
    secrets:
      - KEY
    trigger:
      - {event: issues.opened, system: app-issues, only: not from bots}
    observe:
      - {system: app-code, how: checks it out, source: '.github/workflows/triage.yml:9'}
      - {system: app-issues, how: gets its events, source: '.github/workflows/triage.yml:2'}
    act: []
    limits: {minutes: 10}
    prompt: Label the issue.
    setup:
      runs-on: dada4403a144cebf
      timeout-minutes: '10'
      permissions.issues: write
      steps[checkout]: '1'
      steps[checkout].uses: actions/checkout@v5
      steps[claude-code-action]: '2'
      steps[claude-code-action].uses: anthropics/claude-code-action@v1
      steps[claude-code-action].with.anthropic_api_key: 200feaeb860f9b5c
      on.issues: 'true'
      on.issues.types: 5023662705d96810

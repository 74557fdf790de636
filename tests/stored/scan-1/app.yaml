# looparch-scan:1
# `looparch scan` wrote this file from agent workflows, and the next scan replaces it.
# To add to it, name it under `include` in your own file, and use `amend` there.
id: app
name: app
systems:
  - id: app-code
    name: Code
    icon: lucide:code-xml
    sensitive: true
  - id: app-issues
    name: Issues
    icon: lucide:circle-dot
    untrusted: true
loops:
  - id: app-triage
    name: Triage
    description: Runs Claude Code.
    source: .github/workflows/triage.yml:7
    trigger:
      - {event: issues.opened, system: app-issues, only: not from bots}
      - 0 6 * * *
    startedBy: members
    observe:
      - {system: app-code, how: checks it out, source: '.github/workflows/triage.yml:11'}
      - {system: app-issues, how: gets its events, source: '.github/workflows/triage.yml:3'}
    act:
      - {system: app-issues, how: edits, source: '.github/workflows/triage.yml:18', raises: []}
    tools:
      - Read
      - Glob
      - Grep
      - Bash(gh issue edit:*)
    limits: {minutes: 10}
    prompt: |-
      Label the issue.
      Say why. 🙂

# looparch-scan:2
# `looparch scan` wrote this file from agent workflows, and the next scan replaces it.
# To add to it, name it under `include` in your own file, and use `amend` there.
id: northwind
name: northwind
repositories:
  - {id: handbook, name: handbook}
  - {id: infrastructure, name: infrastructure}
  - {id: mobile-app, name: mobile-app}
  - {id: payments, name: payments}
  - {id: shared-agents, name: shared-agents}
  - {id: storefront, name: storefront}
systems:
  - id: handbook-code
    name: handbook code
    repositoryId: handbook
    area: code
    icon: lucide:code-xml
    sensitive: true
  - id: handbook-issues
    name: handbook issues
    repositoryId: handbook
    area: issues
    icon: lucide:circle-dot
    untrusted: true
  - id: handbook-pull-requests
    name: handbook pull requests
    repositoryId: handbook
    area: pull-requests
    icon: lucide:git-pull-request
    untrusted: true
  - id: web
    name: Web
    icon: lucide:globe
    untrusted: true
  - id: mobile-app-code
    name: mobile-app code
    repositoryId: mobile-app
    area: code
    icon: lucide:code-xml
    sensitive: true
  - id: mobile-app-issues
    name: mobile-app issues
    repositoryId: mobile-app
    area: issues
    icon: lucide:circle-dot
    untrusted: true
  - id: mobile-app-pull-requests
    name: mobile-app pull requests
    repositoryId: mobile-app
    area: pull-requests
    icon: lucide:git-pull-request
    untrusted: true
  - id: payments-code
    name: payments code
    repositoryId: payments
    area: code
    icon: lucide:code-xml
    sensitive: true
  - id: payments-issues
    name: payments issues
    repositoryId: payments
    area: issues
    icon: lucide:circle-dot
    untrusted: true
  - id: payments-pull-requests
    name: payments pull requests
    repositoryId: payments
    area: pull-requests
    icon: lucide:git-pull-request
    untrusted: true
  - id: payments-ci
    name: payments CI
    repositoryId: payments
    area: ci
    icon: lucide:circle-play
  - id: slack
    name: Slack
    url: https://slack.com
  - id: storefront-code
    name: storefront code
    repositoryId: storefront
    area: code
    icon: lucide:code-xml
    sensitive: true
  - id: storefront-issues
    name: storefront issues
    repositoryId: storefront
    area: issues
    icon: lucide:circle-dot
    untrusted: true
  - id: storefront-pull-requests
    name: storefront pull requests
    repositoryId: storefront
    area: pull-requests
    icon: lucide:git-pull-request
    untrusted: true
  - id: storefront-releases
    name: storefront releases
    repositoryId: storefront
    area: releases
    icon: lucide:tag
loops:
  - id: handbook-refresh
    name: Refresh the handbook
    description: Writes the pages that the open issues ask for.
    owner: '@northwind/support'
    origin: agentic workflow
    source: .github/workflows/refresh.md:3
    repositoryId: handbook
    agent: Copilot
    startedBy: members
    tools:
      - Read
      - Edit
      - Bash
      - mcp__github
      - WebFetch
    network:
      - defaults
    trigger:
      - 17 6 * * 1
      - manual
    observe:
      - {system: handbook-code, how: 'checks it out, by default, GitHub tools, by default', source: '.github/workflows/refresh.md:3'}
      - {system: handbook-issues, how: 'GitHub tools, by default', source: '.github/workflows/refresh.md:5'}
      - {system: handbook-pull-requests, how: 'GitHub tools, by default', source: '.github/workflows/refresh.md:5'}
      - {system: web, how: fetches pages, source: '.github/workflows/refresh.md:6'}
    act:
      - {system: handbook-code, how: pushes a new branch, does: [pushes a new branch], source: '.github/workflows/refresh.md:9', raises: []}
      - {system: handbook-pull-requests, how: opens pull requests, does: [opens pull requests], source: '.github/workflows/refresh.md:9', raises: []}
    limits: {minutes: 20}
    prompt: |-
      # Refresh the handbook

      Read the open issues, and write or mend the pages that they ask for.
    setup:
      on.weekly on monday: 'true'
      engine.id: 3ea125d0bff386e6
      tools.web-fetch: 'true'
      timeout-minutes: '20'
      safe-outputs.create-pull-request: 'true'
      safe-outputs.create-pull-request.draft: 'true'
      network.allowed: 0f37e81dc8d7c688
      lock: 8567fbe48f2aac50
      lock.parts: 8012eabe6028265f b9eaff4f6c233e2d
      lock.outputs.create-pull-request: 'true'
      lock.outputs.create-pull-request.max: '1'
      lock.outputs.noop: 'true'
      lock.handlers: empty
      lock.env: empty
  - id: mobile-app-review
    name: Review
    owner: '@northwind/web'
    origin: workflow
    source: .github/workflows/review.yml:6
    repositoryId: mobile-app
    calls: northwind/shared-agents/.github/workflows/review.yml@main
    agent: Claude Code
    startedBy: members
    tools:
      - Read
      - Glob
      - Grep
      - Bash(gh pr diff:*)
      - Bash(gh pr comment:*)
    secrets:
      - ANTHROPIC_API_KEY
    unknown:
      - '`northwind/shared-agents/.github/workflows/review.yml@main` was read as it is checked out, since the clone lacks that ref.'
    trigger:
      - {event: pull_request.opened, system: mobile-app-pull-requests, only: not from bots}
    observe:
      - {system: mobile-app-code, how: checks it out, source: 'shared-agents/.github/workflows/review.yml:19'}
      - {system: mobile-app-pull-requests, how: 'gh pr diff, gets its events', source: 'shared-agents/.github/workflows/review.yml:25'}
    act:
      - {system: mobile-app-pull-requests, how: comments, does: [comments], source: 'shared-agents/.github/workflows/review.yml:25', raises: []}
    limits: {minutes: 15}
    prompt: Review pull request ${{ github.event.number }} for bugs and battery use, and leave one comment.
    setup:
      shared-agents/.github/workflows/review.yml#runs-on: dada4403a144cebf
      shared-agents/.github/workflows/review.yml#timeout-minutes: '15'
      shared-agents/.github/workflows/review.yml#permissions.contents: read
      shared-agents/.github/workflows/review.yml#permissions.pull-requests: write
      shared-agents/.github/workflows/review.yml#steps[checkout]: '1'
      shared-agents/.github/workflows/review.yml#steps[checkout].uses: actions/checkout@v5
      shared-agents/.github/workflows/review.yml#steps[claude-code-action]: '2'
      shared-agents/.github/workflows/review.yml#steps[claude-code-action].uses: anthropics/claude-code-action@v1
      shared-agents/.github/workflows/review.yml#steps[claude-code-action].with.anthropic_api_key: secrets.ANTHROPIC_API_KEY
      shared-agents/.github/workflows/review.yml#steps[claude-code-action].with.github_token: c094778247b624b7
      shared-agents/.github/workflows/review.yml#steps[claude-code-action].with.prompt: 706edaa0090e5778
      shared-agents/.github/workflows/review.yml#steps[claude-code-action].with.claude_args.--allowedTools: 3a0458ecf231535e 548a0e20ea641c8d
      shared-agents/.github/workflows/review.yml#on.workflow_call: 'true'
      shared-agents/.github/workflows/review.yml#on.workflow_call.inputs.focus: 'true'
      shared-agents/.github/workflows/review.yml#on.workflow_call.inputs.focus.type: 473287f8298dba71
      shared-agents/.github/workflows/review.yml#on.workflow_call.inputs.focus.default: ed7aa50d187fda24
      shared-agents/.github/workflows/review.yml#on.workflow_call.secrets.ANTHROPIC_API_KEY: 'true'
      permissions.contents: read
      permissions.pull-requests: write
      uses: northwind/shared-agents/.github/workflows/review.yml@main
      with.focus: 3115d354d4e6f7ce
      secrets.ANTHROPIC_API_KEY: secrets.ANTHROPIC_API_KEY
      on.pull_request: 'true'
      on.pull_request.types: 5023662705d96810
  - id: mobile-app-triage
    name: Triage
    owner: '@northwind/web'
    origin: workflow
    source: .github/workflows/triage.yml:6
    repositoryId: mobile-app
    calls: northwind/shared-agents/.github/workflows/triage.yml@main
    agent: GitHub Models
    model: openai/gpt-4.1-mini
    startedBy: anyone
    unknown:
      - '`northwind/shared-agents/.github/workflows/triage.yml@main` was read as it is checked out, since the clone lacks that ref.'
    tools: []
    trigger:
      - {event: issues.opened, system: mobile-app-issues}
    observe:
      - {system: mobile-app-issues, how: gets its events, source: '.github/workflows/triage.yml:3'}
    act:
      - {system: mobile-app-issues, how: labels, does: [labels], source: 'shared-agents/.github/workflows/triage.yml:18', raises: []}
    limits: {minutes: 5}
    prompt: |-
      Answer with one word, bug, question or idea.

      ${{ github.event.issue.body }}
    setup:
      shared-agents/.github/workflows/triage.yml#runs-on: dada4403a144cebf
      shared-agents/.github/workflows/triage.yml#timeout-minutes: '5'
      shared-agents/.github/workflows/triage.yml#permissions.issues: write
      shared-agents/.github/workflows/triage.yml#permissions.models: read
      shared-agents/.github/workflows/triage.yml#steps[ai-inference]: '1'
      shared-agents/.github/workflows/triage.yml#steps[ai-inference].id: 1aca80e8b55c802f
      shared-agents/.github/workflows/triage.yml#steps[ai-inference].uses: actions/ai-inference@v2
      shared-agents/.github/workflows/triage.yml#steps[ai-inference].with.model: ebd5240e5f207506
      shared-agents/.github/workflows/triage.yml#steps[ai-inference].with.system-prompt: cab661aa1aa9bb5e
      shared-agents/.github/workflows/triage.yml#steps[ai-inference].with.prompt: c6e5af0739e56ecf
      shared-agents/.github/workflows/triage.yml#steps[run]: '2'
      shared-agents/.github/workflows/triage.yml#steps[run].run: 4edd7f086c2706cd
      shared-agents/.github/workflows/triage.yml#steps[run].env.GH_REPO: b043d17ee237d6fe
      shared-agents/.github/workflows/triage.yml#steps[run].env.GH_TOKEN: c094778247b624b7
      shared-agents/.github/workflows/triage.yml#steps[run].env.LABEL: ce26615e2b648cde
      shared-agents/.github/workflows/triage.yml#steps[run].env.NUMBER: a2bcd11408a2c752
      shared-agents/.github/workflows/triage.yml#on.workflow_call: 'true'
      permissions.issues: write
      permissions.models: read
      uses: northwind/shared-agents/.github/workflows/triage.yml@main
      on.issues: 'true'
      on.issues.types: 5023662705d96810
      github.event.issue.body in the prompt: empty
  - id: payments-answer
    name: Answer
    owner: '@northwind/finance'
    origin: workflow
    source: .github/workflows/answer.yml:7
    repositoryId: payments
    agent: Claude Code
    startedBy: anyone
    tools:
      - Read
      - Glob
      - Grep
    secrets:
      - KEY
    unknown:
      - What its token may do is a setting, so code, issues and pull requests are assumed.
    trigger:
      - {event: issues.opened, system: payments-issues}
      - {event: pull_request.opened, system: payments-pull-requests, membersOnly: true}
    observe:
      - {system: payments-code, how: checks it out, source: '.github/workflows/answer.yml:11'}
      - {system: payments-issues, how: gets its events, source: '.github/workflows/answer.yml:3'}
      - {system: payments-pull-requests, how: gets its events, source: '.github/workflows/answer.yml:4'}
    act:
      - {system: payments-code, how: 'a script, with a token that may write', source: '.github/workflows/answer.yml:18', assumed: true, raises: [pull_request.synchronize, push]}
      - {system: payments-issues, how: 'a script, with a token that may write', source: '.github/workflows/answer.yml:18', assumed: true, raises: [issue_comment.created, issues.closed, issues.edited, issues.labeled, issues.opened]}
      - {system: payments-pull-requests, how: 'a script, with a token that may write', source: '.github/workflows/answer.yml:18', assumed: true, raises: [issue_comment.created, pull_request.closed, pull_request.edited, pull_request.labeled, pull_request.opened, pull_request_review.submitted, pull_request_review_comment.created]}
    prompt: Answer it.
    setup:
      runs-on: dada4403a144cebf
      env.DB_PASSWORD: ~3a5cd062333d8890
      steps[checkout]: '1'
      steps[checkout].uses: actions/checkout@1111111111111111111111111111111111111111=v5.0.0
      steps[claude-code-action]: '2'
      steps[claude-code-action].uses: anthropics/claude-code-action@v1
      steps[claude-code-action].with.anthropic_api_key: secrets.KEY
      steps[claude-code-action].with.github_token: c094778247b624b7
      steps[claude-code-action].with.allowed_non_write_users: 684888c0ebb17f37
      steps[run]: '3'
      steps[run].run: 00dfa5bf293347dd
      steps[run].env.GH_TOKEN: secrets.BOT_TOKEN
      permissions.issues: write
      permissions.contents: read
      on.issues: 'true'
      on.issues.types: 5023662705d96810
      on.pull_request: 'true'
      on.pull_request.types: 5023662705d96810
  - id: payments-explain-failure
    name: Explain a failure
    owner: '@northwind/finance'
    origin: workflow
    source: .github/workflows/explain-failure.yml:7
    repositoryId: payments
    agent: Codex
    startedBy: members
    secrets:
      - OPENAI_API_KEY
    trigger:
      - {event: workflow_run.completed, system: payments-ci, only: 'after Nightly, on failure'}
    observe:
      - {system: payments-code, how: checks it out, source: '.github/workflows/explain-failure.yml:15'}
      - {system: payments-ci, how: 'gh run view, gets its events', source: '.github/workflows/explain-failure.yml:16'}
    act:
      - {system: slack, how: sends requests, does: [sends requests], source: '.github/workflows/explain-failure.yml:26', raises: []}
    limits: {minutes: 10}
    prompt: Read failure.log, and say in three sentences why the nightly build failed.
    setup:
      if: b81b4b657eda537a
      runs-on: dada4403a144cebf
      timeout-minutes: '10'
      permissions.actions: read
      permissions.contents: read
      steps[checkout]: '1'
      steps[checkout].uses: actions/checkout@v5
      steps[run]: '2'
      steps[run].run: 3f7c9e27380704bb
      steps[run].env.GH_TOKEN: c094778247b624b7
      steps[codex-action]: '3'
      steps[codex-action].id: 57de4cf40144bdf7
      steps[codex-action].uses: openai/codex-action@v1
      steps[codex-action].with.openai-api-key: secrets.OPENAI_API_KEY
      steps[codex-action].with.sandbox: 4fed3970dcc0d31d
      steps[run-2]: '4'
      steps[run-2].run: c76549af6497ad72
      steps[run-2].env.CAUSE: bb84a3ca27430306
      steps[run-2].env.SLACK_WEBHOOK: secrets.SLACK_WEBHOOK
      on.workflow_run: 'true'
      on.workflow_run.workflows: ab6b5a4d586bafeb
      on.workflow_run.types: 4ddb3e96801a1ee2
  - id: payments-old
    name: Tidy
    owner: '@northwind/finance'
    origin: workflow
    source: .github/workflows/old.yml:5
    repositoryId: payments
    enabled: false
    agent: Claude Code
    startedBy: members
    tools:
      - Read
      - Glob
      - Grep
    secrets:
      - KEY
    unknown:
      - The command `/tidy` is defined elsewhere, and may allow more tools.
      - Its plugins are defined elsewhere, and may add tools and hooks.
    mayWriteMore: true
    trigger:
      - manual
    observe:
      - {system: payments-code, how: checks it out, source: '.github/workflows/old.yml:9'}
      - {system: payments-issues, how: '/tidy, with a token that may read', source: '.github/workflows/old.yml:10', assumed: true}
      - {system: payments-pull-requests, how: '/tidy, with a token that may read', source: '.github/workflows/old.yml:10', assumed: true}
    act:
      - {system: payments-code, how: '/tidy, with a token that may write', source: '.github/workflows/old.yml:10', assumed: true, raises: [pull_request.synchronize, push]}
      - {system: payments-issues, how: 'comments, closes, and maybe more', does: [comments, closes], source: '.github/workflows/old.yml:15', otherSources: ['.github/workflows/old.yml:17'], raises: []}
      - {system: payments-pull-requests, how: '/tidy, with a token that may write', source: '.github/workflows/old.yml:10', assumed: true, raises: [issue_comment.created, pull_request.closed, pull_request.edited, pull_request.labeled, pull_request.opened, pull_request_review.submitted, pull_request_review_comment.created]}
    prompt: /tidy
    setup:
      if: fcbcf165908dd18a
      runs-on: dada4403a144cebf
      steps[checkout]: '1'
      steps[checkout].uses: actions/checkout@v5
      steps[claude-code-action]: '2'
      steps[claude-code-action].uses: anthropics/claude-code-action@v1
      steps[claude-code-action].with.anthropic_api_key: secrets.KEY
      steps[claude-code-action].with.plugins: 0b773176ac17cb0f
      steps[run]: '3'
      steps[run].run: 3ecc4dc20575bb25
      steps[run].env.GH_TOKEN: c094778247b624b7
      steps[run-2]: '4'
      steps[run-2].run: 4487f40b95b13d9b
      steps[run-2].env.GH_TOKEN: c094778247b624b7
      permissions.issues: write
      permissions.contents: read
      permissions.id-token: write
      on.workflow_dispatch: 'true'
  - id: payments-review
    name: Review
    owner: '@northwind/finance'
    origin: workflow
    source: .github/workflows/review.yml:6
    repositoryId: payments
    calls: northwind/shared-agents/.github/workflows/review.yml@main
    agent: Claude Code
    startedBy: members
    tools:
      - Read
      - Glob
      - Grep
      - Bash(gh pr diff:*)
      - Bash(gh pr comment:*)
    secrets:
      - ANTHROPIC_API_KEY
    unknown:
      - '`northwind/shared-agents/.github/workflows/review.yml@main` was read as it is checked out, since the clone lacks that ref.'
    trigger:
      - {event: pull_request.opened, system: payments-pull-requests, only: not from bots}
    observe:
      - {system: payments-code, how: checks it out, source: 'shared-agents/.github/workflows/review.yml:19'}
      - {system: payments-pull-requests, how: 'gh pr diff, gets its events', source: 'shared-agents/.github/workflows/review.yml:25'}
    act:
      - {system: payments-pull-requests, how: comments, does: [comments], source: 'shared-agents/.github/workflows/review.yml:25', raises: []}
    limits: {minutes: 15}
    prompt: Review pull request ${{ github.event.number }} for bugs and rounding, and leave one comment.
    setup:
      shared-agents/.github/workflows/review.yml#runs-on: dada4403a144cebf
      shared-agents/.github/workflows/review.yml#timeout-minutes: '15'
      shared-agents/.github/workflows/review.yml#permissions.contents: read
      shared-agents/.github/workflows/review.yml#permissions.pull-requests: write
      shared-agents/.github/workflows/review.yml#steps[checkout]: '1'
      shared-agents/.github/workflows/review.yml#steps[checkout].uses: actions/checkout@v5
      shared-agents/.github/workflows/review.yml#steps[claude-code-action]: '2'
      shared-agents/.github/workflows/review.yml#steps[claude-code-action].uses: anthropics/claude-code-action@v1
      shared-agents/.github/workflows/review.yml#steps[claude-code-action].with.anthropic_api_key: secrets.ANTHROPIC_API_KEY
      shared-agents/.github/workflows/review.yml#steps[claude-code-action].with.github_token: c094778247b624b7
      shared-agents/.github/workflows/review.yml#steps[claude-code-action].with.prompt: 706edaa0090e5778
      shared-agents/.github/workflows/review.yml#steps[claude-code-action].with.claude_args.--allowedTools: 3a0458ecf231535e 548a0e20ea641c8d
      shared-agents/.github/workflows/review.yml#on.workflow_call: 'true'
      shared-agents/.github/workflows/review.yml#on.workflow_call.inputs.focus: 'true'
      shared-agents/.github/workflows/review.yml#on.workflow_call.inputs.focus.type: 473287f8298dba71
      shared-agents/.github/workflows/review.yml#on.workflow_call.inputs.focus.default: ed7aa50d187fda24
      shared-agents/.github/workflows/review.yml#on.workflow_call.secrets.ANTHROPIC_API_KEY: 'true'
      permissions.contents: read
      permissions.pull-requests: write
      uses: northwind/shared-agents/.github/workflows/review.yml@main
      with.focus: 9183d0ec3ced7146
      secrets.ANTHROPIC_API_KEY: secrets.ANTHROPIC_API_KEY
      on.pull_request: 'true'
      on.pull_request.types: 5023662705d96810
  - id: storefront-claude
    name: Fix on request
    owner: '@northwind/web'
    origin: workflow
    source: .github/workflows/claude.yml:6
    repositoryId: storefront
    agent: Claude Code
    startedBy: members
    tools:
      - Edit
      - Bash(git add:*)
      - Bash(git commit:*)
      - Bash(git push:*)
      - Read
      - Glob
      - Grep
    secrets:
      - ANTHROPIC_API_KEY
    unknown:
      - Its prompt is the comment that calls it.
    trigger:
      - {command: '@claude', system: storefront-issues}
      - {command: '@claude', system: storefront-pull-requests}
    observe:
      - {system: storefront-code, how: 'reads files, checks it out', source: '.github/workflows/claude.yml:15'}
      - {system: storefront-issues, how: 'reads the thread, gets its events', source: '.github/workflows/claude.yml:15'}
      - {system: storefront-pull-requests, how: 'reads the thread, gets its events', source: '.github/workflows/claude.yml:15'}
    act:
      - {system: storefront-code, how: pushes commits, does: [pushes commits], source: '.github/workflows/claude.yml:15', raises: [pull_request.synchronize, push]}
      - {system: storefront-issues, how: comments, does: [comments], source: '.github/workflows/claude.yml:15', raises: [issue_comment.created]}
      - {system: storefront-pull-requests, how: comments, does: [comments], source: '.github/workflows/claude.yml:15', raises: [issue_comment.created]}
    limits: {minutes: 30}
    setup:
      if: 33bf671898f12a20
      runs-on: dada4403a144cebf
      timeout-minutes: '30'
      permissions.contents: read
      permissions.id-token: write
      steps[checkout]: '1'
      steps[checkout].uses: actions/checkout@v5
      steps[claude-code-action]: '2'
      steps[claude-code-action].uses: anthropics/claude-code-action@v1
      steps[claude-code-action].with.anthropic_api_key: secrets.ANTHROPIC_API_KEY
      on.issue_comment: 'true'
      on.issue_comment.types: 406effb1e9c59672
  - id: storefront-docs-gaps
    name: Report gaps in the handbook
    owner: '@northwind/web'
    origin: workflow
    source: .github/workflows/docs-gaps.yml:6
    repositoryId: storefront
    agent: Codex
    startedBy: members
    secrets:
      - OPENAI_API_KEY
    trigger:
      - {event: release.published, system: storefront-releases}
    observe:
      - {system: storefront-code, how: checks it out, source: '.github/workflows/docs-gaps.yml:12'}
      - {system: storefront-releases, how: gets its events, source: '.github/workflows/docs-gaps.yml:3'}
    act:
      - {system: handbook-issues, how: opens issues, does: [opens issues], source: '.github/workflows/docs-gaps.yml:19', raises: [issues.opened]}
    limits: {minutes: 10}
    prompt: List what this release changes that support staff must know.
    setup:
      runs-on: dada4403a144cebf
      timeout-minutes: '10'
      permissions.contents: read
      steps[checkout]: '1'
      steps[checkout].uses: actions/checkout@v5
      steps[codex-action]: '2'
      steps[codex-action].id: 57de4cf40144bdf7
      steps[codex-action].uses: openai/codex-action@v1
      steps[codex-action].with.openai-api-key: secrets.OPENAI_API_KEY
      steps[codex-action].with.sandbox: 4fed3970dcc0d31d
      steps[run]: '3'
      steps[run].run: cdedd77cccf50654
      steps[run].env.GAPS: bb84a3ca27430306
      steps[run].env.GH_TOKEN: secrets.HANDBOOK_TOKEN
      on.release: 'true'
      on.release.types: b04e5ea201bb040c
  - id: storefront-review
    name: Review
    owner: '@northwind/web'
    origin: workflow
    source: .github/workflows/review.yml:6
    repositoryId: storefront
    calls: northwind/shared-agents/.github/workflows/review.yml@main
    agent: Claude Code
    startedBy: members
    tools:
      - Read
      - Glob
      - Grep
      - Bash(gh pr diff:*)
      - Bash(gh pr comment:*)
    secrets:
      - ANTHROPIC_API_KEY
    unknown:
      - '`northwind/shared-agents/.github/workflows/review.yml@main` was read as it is checked out, since the clone lacks that ref.'
    trigger:
      - {event: pull_request.opened, system: storefront-pull-requests, only: not from bots}
    observe:
      - {system: storefront-code, how: checks it out, source: 'shared-agents/.github/workflows/review.yml:19'}
      - {system: storefront-pull-requests, how: 'gh pr diff, gets its events', source: 'shared-agents/.github/workflows/review.yml:25'}
    act:
      - {system: storefront-pull-requests, how: comments, does: [comments], source: 'shared-agents/.github/workflows/review.yml:25', raises: []}
    limits: {minutes: 15}
    prompt: Review pull request ${{ github.event.number }} for bugs and accessibility, and leave one comment.
    setup:
      shared-agents/.github/workflows/review.yml#runs-on: dada4403a144cebf
      shared-agents/.github/workflows/review.yml#timeout-minutes: '15'
      shared-agents/.github/workflows/review.yml#permissions.contents: read
      shared-agents/.github/workflows/review.yml#permissions.pull-requests: write
      shared-agents/.github/workflows/review.yml#steps[checkout]: '1'
      shared-agents/.github/workflows/review.yml#steps[checkout].uses: actions/checkout@v5
      shared-agents/.github/workflows/review.yml#steps[claude-code-action]: '2'
      shared-agents/.github/workflows/review.yml#steps[claude-code-action].uses: anthropics/claude-code-action@v1
      shared-agents/.github/workflows/review.yml#steps[claude-code-action].with.anthropic_api_key: secrets.ANTHROPIC_API_KEY
      shared-agents/.github/workflows/review.yml#steps[claude-code-action].with.github_token: c094778247b624b7
      shared-agents/.github/workflows/review.yml#steps[claude-code-action].with.prompt: 706edaa0090e5778
      shared-agents/.github/workflows/review.yml#steps[claude-code-action].with.claude_args.--allowedTools: 3a0458ecf231535e 548a0e20ea641c8d
      shared-agents/.github/workflows/review.yml#on.workflow_call: 'true'
      shared-agents/.github/workflows/review.yml#on.workflow_call.inputs.focus: 'true'
      shared-agents/.github/workflows/review.yml#on.workflow_call.inputs.focus.type: 473287f8298dba71
      shared-agents/.github/workflows/review.yml#on.workflow_call.inputs.focus.default: ed7aa50d187fda24
      shared-agents/.github/workflows/review.yml#on.workflow_call.secrets.ANTHROPIC_API_KEY: 'true'
      permissions.contents: read
      permissions.pull-requests: write
      uses: northwind/shared-agents/.github/workflows/review.yml@main
      with.focus: 1186c1d3ec59b827
      secrets.ANTHROPIC_API_KEY: secrets.ANTHROPIC_API_KEY
      on.pull_request: 'true'
      on.pull_request.types: 5023662705d96810
  - id: storefront-triage
    name: Triage
    owner: '@northwind/web'
    origin: workflow
    source: .github/workflows/triage.yml:6
    repositoryId: storefront
    calls: northwind/shared-agents/.github/workflows/triage.yml@main
    agent: GitHub Models
    model: openai/gpt-4.1-mini
    startedBy: anyone
    unknown:
      - '`northwind/shared-agents/.github/workflows/triage.yml@main` was read as it is checked out, since the clone lacks that ref.'
    tools: []
    trigger:
      - {event: issues.opened, system: storefront-issues}
    observe:
      - {system: storefront-issues, how: gets its events, source: '.github/workflows/triage.yml:3'}
    act:
      - {system: storefront-issues, how: labels, does: [labels], source: 'shared-agents/.github/workflows/triage.yml:18', raises: []}
    limits: {minutes: 5}
    prompt: |-
      Answer with one word, bug, question or idea.

      ${{ github.event.issue.body }}
    setup:
      shared-agents/.github/workflows/triage.yml#runs-on: dada4403a144cebf
      shared-agents/.github/workflows/triage.yml#timeout-minutes: '5'
      shared-agents/.github/workflows/triage.yml#permissions.issues: write
      shared-agents/.github/workflows/triage.yml#permissions.models: read
      shared-agents/.github/workflows/triage.yml#steps[ai-inference]: '1'
      shared-agents/.github/workflows/triage.yml#steps[ai-inference].id: 1aca80e8b55c802f
      shared-agents/.github/workflows/triage.yml#steps[ai-inference].uses: actions/ai-inference@v2
      shared-agents/.github/workflows/triage.yml#steps[ai-inference].with.model: ebd5240e5f207506
      shared-agents/.github/workflows/triage.yml#steps[ai-inference].with.system-prompt: cab661aa1aa9bb5e
      shared-agents/.github/workflows/triage.yml#steps[ai-inference].with.prompt: c6e5af0739e56ecf
      shared-agents/.github/workflows/triage.yml#steps[run]: '2'
      shared-agents/.github/workflows/triage.yml#steps[run].run: 4edd7f086c2706cd
      shared-agents/.github/workflows/triage.yml#steps[run].env.GH_REPO: b043d17ee237d6fe
      shared-agents/.github/workflows/triage.yml#steps[run].env.GH_TOKEN: c094778247b624b7
      shared-agents/.github/workflows/triage.yml#steps[run].env.LABEL: ce26615e2b648cde
      shared-agents/.github/workflows/triage.yml#steps[run].env.NUMBER: a2bcd11408a2c752
      shared-agents/.github/workflows/triage.yml#on.workflow_call: 'true'
      permissions.issues: write
      permissions.models: read
      uses: northwind/shared-agents/.github/workflows/triage.yml@main
      on.issues: 'true'
      on.issues.types: 5023662705d96810
      github.event.issue.body in the prompt: empty

# The jobs of plain workflows that run an agent, in thirteen public repositories. They are model-labelled, from
# the workflow files alone, by a model that had not seen looparch's reader. `writes` were seen, and `mayWrite`
# follow from a token.
agentics:
  repository: githubnext/agentics
  commit: "1c6668b751"
  jobs: []
ai-github-actions:
  repository: elastic/ai-github-actions
  commit: "c270df003c"
  jobs:
    - file: claude-mention-in-issue.yml
      job: respond
      triggers: [issue_comment.created, "command:@claude"]
      startedBy: members
      writes: [code, issues]
    - file: claude-mention-in-pr.yml
      job: respond
      triggers: [issue_comment.created, "command:@claude"]
      startedBy: members
      writes: [code, pull-requests]
claude-agent-sdk-python:
  repository: anthropics/claude-agent-sdk-python
  commit: "e8bde60164"
  jobs:
    - file: claude.yml
      job: claude
      triggers: [issue_comment.created, pull_request_review_comment.created, issues.opened, issues.assigned, pull_request_review.submitted, "command:@claude"]
      startedBy: members
      writes: [code, issues, pull-requests]
    - file: claude-code-review.yml
      job: claude-review
      triggers: [pull_request.opened, pull_request.synchronize]
      startedBy: members
      writes: []
      mayWrite: [code, issues, pull-requests]
    - file: claude-issue-triage.yml
      job: triage-issue
      triggers: [issues.opened]
      startedBy: anyone
      writes: [issues]
    - file: build-and-publish.yml
      job: publish
      triggers: [workflow_run.completed, manual]
      startedBy: members
      writes: [code, releases]
claude-code-action:
  repository: anthropics/claude-code-action
  commit: "24dcd50c05"
  jobs:
    - file: claude.yml
      job: claude
      triggers: [issue_comment.created, pull_request_review_comment.created, issues.opened, issues.assigned, pull_request_review.submitted, "command:@claude"]
      startedBy: members
      writes: [code, issues, pull-requests]
    - file: claude-review.yml
      job: review
      triggers: [pull_request.opened]
      startedBy: members
      writes: [pull-requests]
    - file: issue-triage.yml
      job: triage-issue
      triggers: [issues.opened]
      startedBy: anyone
      writes: [issues]
fastmcp:
  repository: PrefectHQ/fastmcp
  commit: "743ddffd0a"
  jobs:
    - file: marvin-comment-on-issue.yml
      job: comment
      triggers: [issue_comment.created, "command:/marvin"]
      startedBy: members
      writes: [code, issues, pull-requests]
      mayWrite: [ci]
    - file: marvin-comment-on-pr.yml
      job: comment
      triggers: [issue_comment.created, "command:/marvin"]
      startedBy: members
      writes: [code, pull-requests]
      mayWrite: [issues, ci]
    - file: marvin-triage-issue.yml
      job: triage
      triggers: [issues.opened]
      startedBy: members
      writes: [code, issues]
      mayWrite: [pull-requests, ci]
    - file: marvin-test-failure.yml
      job: marvin-test-failure
      triggers: [workflow_run.completed]
      startedBy: members
      writes: [code]
      mayWrite: [pull-requests, issues, ci]
    - file: marvin-label-triage.yml
      job: label-issue-or-pr
      triggers: [issues.opened, pull_request_target.opened, manual]
      startedBy: anyone
      writes: [issues, pull-requests]
    - file: marvin-dedupe-issues.yml
      job: marvin-dedupe-issues
      triggers: [issues.opened, manual]
      startedBy: anyone
      writes: [issues]
fetcher:
  repository: Ahoo-Wang/fetcher
  commit: "68cb423265"
  jobs:
    - file: opencode.yml
      job: opencode
      triggers: [issue_comment.created, pull_request_review_comment.created, "command:/oc", "command:/opencode"]
      startedBy: members
      writes: [code, issues, pull-requests]
gh-aw-firewall:
  repository: github/gh-aw-firewall
  commit: "f550957662"
  jobs: []
gh-aw-test:
  repository: githubnext/gh-aw-test
  commit: "563b641eb9"
  jobs: []
mcp-for-splunk:
  repository: deslicer/mcp-for-splunk
  commit: "dc60db4e79"
  jobs:
    - file: cursor-code-review.yml
      job: review
      triggers: [pull_request.opened, pull_request.synchronize, pull_request.reopened, pull_request.ready_for_review]
      startedBy: members
      writes: [pull-requests]
    - file: fix-ci-failures.yml
      job: attempt-fix
      triggers: [workflow_run.completed]
      startedBy: anyone
      writes: [code, pull-requests]
    - file: auto-fix-ci.yml
      job: attempt-fix
      triggers: [workflow_run.completed]
      startedBy: unknown
      writes: []
      mayWrite: [code, pull-requests]
pydantic-ai:
  repository: pydantic/pydantic-ai
  commit: "4fda38988f"
  jobs:
    - file: at-claude.yml
      job: at-claude
      triggers: [issue_comment.created, pull_request_review_comment.created, issues.opened, issues.assigned, pull_request_review.submitted, "command:@claude"]
      startedBy: members
      writes: [code, issues, pull-requests]
    - file: at-claude.yml
      job: at-claude-fork
      triggers: [issue_comment.created, pull_request_review_comment.created, pull_request_review.submitted, "command:@claude"]
      startedBy: members
      writes: [code, pull-requests]
      mayWrite: [issues]
    - file: bots.yml
      job: category-classify
      triggers: [pull_request_target.opened, pull_request_target.synchronize]
      startedBy: anyone
      writes: [pull-requests]
    - file: bots.yml
      job: review
      triggers: [pull_request_target.labeled]
      startedBy: members
      writes: [pull-requests]
      mayWrite: [issues]
run-gemini-cli:
  repository: google-github-actions/run-gemini-cli
  commit: "3ca2577f27"
  jobs:
    - file: gemini-invoke.yml
      job: invoke
      triggers: [issue_comment.created, pull_request_review_comment.created, pull_request_review.submitted, "command:@gemini-cli"]
      startedBy: members
      writes: [issues, pull-requests]
    - file: gemini-plan-execute.yml
      job: plan-execute
      triggers: [issue_comment.created, pull_request_review_comment.created, pull_request_review.submitted, "command:@gemini-cli /approve"]
      startedBy: members
      writes: [code, issues, pull-requests]
    - file: gemini-issue-fixer.yml
      job: create-pr
      triggers: [issue_comment.created, pull_request_review_comment.created, pull_request_review.submitted, "command:@gemini-cli /fix"]
      startedBy: members
      writes: [code, issues, pull-requests]
    - file: gemini-review.yml
      job: review
      triggers: [pull_request.opened, issue_comment.created, pull_request_review_comment.created, pull_request_review.submitted, "command:@gemini-cli /review"]
      startedBy: members
      writes: [pull-requests]
    - file: gemini-triage.yml
      job: triage
      triggers: [issues.opened, issues.reopened, issue_comment.created, pull_request_review_comment.created, pull_request_review.submitted, "command:@gemini-cli /triage"]
      startedBy: anyone
      writes: [issues]
      mayWrite: [pull-requests]
    - file: gemini-scheduled-triage.yml
      job: triage
      triggers: ["cron:0 * * * *", pull_request, push, manual]
      startedBy: members
      writes: [issues]
      mayWrite: [pull-requests]
uv:
  repository: astral-sh/uv
  commit: "26a9dd4b21"
  jobs:
    - file: issue-triage.yml
      job: triage
      triggers: [issues.opened, manual]
      startedBy: anyone
      writes: ["other:astral-sh/uv-dev"]
    - file: reproduce-bug.yml
      job: reproduce
      triggers: [issues.opened, manual]
      startedBy: anyone
      writes: ["other:astral-sh/uv-dev"]
    - file: reproduce-bug.yml
      job: create-integration-test
      triggers: [issues.opened, manual]
      startedBy: anyone
      writes: ["other:astral-sh/uv-dev"]
    - file: fix-bug.yml
      job: fix
      triggers: [issues.opened, manual]
      startedBy: anyone
      writes: ["other:astral-sh/uv-dev"]
    - file: update-issue-context.yml
      job: update
      triggers: [issue_comment.created]
      startedBy: anyone
      writes: ["other:astral-sh/uv-dev"]
    - file: pull-request-security-review.yml
      job: review
      triggers: [pull_request]
      startedBy: members
      writes: [pull-requests]
    - file: pull-request-labels.yml
      job: labels
      triggers: [manual]
      startedBy: members
      writes: ["other:astral-sh/uv-dev"]
    - file: rebase-conflicted-pull-request.yml
      job: rebase
      triggers: [push, manual]
      startedBy: members
      writes: [code, "other:astral-sh/uv-dev"]
    - file: diagnose-workflow-failure.yml
      job: diagnose
      triggers: [manual]
      startedBy: members
      writes: [ci, "other:astral-sh/uv-dev"]
    - file: release-prepare.yml
      job: prepare-release
      triggers: [manual]
      startedBy: members
      writes: [code, pull-requests]
vault-hub:
  repository: lwshen/vault-hub
  commit: "30fb2ee1e9"
  jobs:
    - file: claude.yml
      job: claude
      triggers: [issue_comment.created, pull_request_review_comment.created, issues.opened, issues.assigned, pull_request_review.submitted, "command:@claude"]
      startedBy: members
      writes: [issues, pull-requests]
    - file: claude-code-review.yml
      job: claude-review
      triggers: [pull_request.opened, pull_request.synchronize]
      startedBy: members
      writes: [pull-requests]

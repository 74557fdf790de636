# yaml-language-server: $schema=../../../looparch_diagram/read/schemas/architecture.schema.json
owner: platform

loops:
  - id: review-pull-requests
    name: Review Pull Requests
    # It only comments, so it opens no pull request of its own.
    trigger: pull_request.opened # looparch: ignore[runaway]
    observe: [shop-repo, tracker]
    act:
      - {system: shop-repo, how: comments only}
    tools: [Read, Grep, Bash(gh pr comment *)]
    prompt: Review the diff against its ticket and comment on defects.

  - id: quarantine-flaky-tests
    name: Quarantine Flaky Tests
    trigger: "0 3 * * 1-5"
    observe: [ci]
    act: [shop-repo, tracker]
    prompt: Skip each test that both passed and failed on one commit, and file a ticket for it.

  - id: ship-releases
    name: Ship Releases
    trigger: release.published
    startedBy: members
    approval: the release manager
    observe: [ci, metrics]
    act:
      - {system: shop, how: deploys the tagged build}
      - chat
    prompt: Deploy the release if its build is green and no alert is firing, then announce it.

  - id: update-help-pages
    name: Update Help Pages
    trigger: pull_request.merged
    observe: [shop-repo]
    act: [wiki]
    prompt: Bring the help pages in line with what was merged.

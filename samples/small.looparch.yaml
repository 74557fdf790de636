# yaml-language-server: $schema=../looparch_diagram/read/schemas/architecture.schema.json
id: northwind-support
name: Northwind Support
description: From a customer's complaint to a shipped fix, and back to the customer.

systems:
  - id: helpdesk
    name: Helpdesk
    description: Customers' tickets
    url: https://helpdesk.northwind.example
  - id: metrics
    name: Metrics
    description: Errors and traces from the shop
    url: https://metrics.northwind.example
  - id: tracker
    name: Issue Tracker
    description: The engineering backlog
    url: https://tracker.northwind.example
  - id: shop-repo
    name: Shop Repo
    description: The storefront's source
    repository: https://git.northwind.example/northwind/shop
  - id: chat
    name: Team Chat
    description: Where on-call hears of it
    url: https://chat.northwind.example
  - id: wiki
    name: Help Centre
    description: Answers that customers can find
    url: https://wiki.northwind.example

loops:
  - id: escalate-bugs
    name: Escalate Bugs
    description: Turns complaints into bug reports with their traces.
    owner: support
    trigger: "0 * * * *"
    observe: [helpdesk, metrics]
    act: [tracker]
    prompt: File one bug for each reproducible complaint, and attach the matching trace.

  - id: fix-bugs
    name: Fix Ready Bugs
    description: Opens a pull request for one bug at a time.
    owner: platform
    trigger: ["0 3 * * 1-5", manual]
    model: claude-opus-4-8
    observe: [tracker, shop-repo]
    act: [shop-repo]
    prompt: Take one bug labelled agent-ready, reproduce it, and open a pull request with a test.
    tools: [Read, Edit, Bash(git *), Bash(gh pr *)]

  - id: watch-errors
    name: Watch Errors
    description: Warns when errors double.
    owner: platform
    trigger: "0 * * * *"
    observe: [metrics]
    act: [chat]
    prompt: If errors doubled in the last hour, tell on-call which release they started with.

  - id: write-answers
    name: Write Answers
    description: Documents the question of the week.
    owner: support
    trigger: "0 14 * * 5"
    observe: [helpdesk]
    act: [wiki]
    prompt: Write a help page for the most common question that has none.

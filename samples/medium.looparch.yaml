# yaml-language-server: $schema=../looparch_diagram/read/schemas/architecture.schema.json
id: northwind
name: Northwind Traders
description: Every agent loop of an online shop, in five teams.

systems:
  - id: shop
    name: Storefront
    description: What customers see
    url: https://shop.northwind.example
    tags: [production]
  - id: shop-repo
    name: Shop Repo
    description: The storefront's source
    repository: https://git.northwind.example/northwind/shop
  - id: infra-repo
    name: Infra Repo
    description: Terraform modules
    repository: https://git.northwind.example/northwind/infra
  - id: ci
    name: CI
    description: Builds and tests
    url: https://ci.northwind.example
  - id: metrics
    name: Metrics
    description: Errors, traces and alerts
    url: https://metrics.northwind.example
  - id: status
    name: Status Page
    description: Public incident notices
    url: https://status.northwind.example
    tags: [customer-facing]
  - id: chat
    name: Team Chat
    description: Channels and approvals
    url: https://chat.northwind.example
  - id: tracker
    name: Issue Tracker
    description: The engineering backlog
    url: https://tracker.northwind.example
  - id: wiki
    name: Help Centre
    description: Answers for customers
    url: https://wiki.northwind.example
    tags: [customer-facing]
  - id: helpdesk
    name: Helpdesk
    description: Customers' tickets
    url: https://helpdesk.northwind.example
    tags: [customer-facing]
  - id: payments
    name: Payments
    description: Charges and refunds
    url: https://payments.northwind.example
    tags: [production]
  - id: warehouse
    name: Data Warehouse
    description: Orders and usage
    url: https://warehouse.northwind.example
  - id: crm
    name: CRM
    description: Wholesale accounts
    url: https://crm.northwind.example

loops:
  - id: review-pull-requests
    name: Review Pull Requests
    owner: platform
    # It only comments, so it opens no pull request of its own.
    trigger: pull_request.opened # looparch: ignore[runaway]
    observe: [shop-repo, tracker]
    act: [shop-repo]
    prompt: Review the diff against its ticket and comment on defects.
  - id: quarantine-flaky-tests
    name: Quarantine Flaky Tests
    owner: platform
    trigger: "0 3 * * 1-5"
    observe: [ci]
    act: [shop-repo, tracker]
    prompt: Skip each test that both passed and failed on one commit, and file a ticket for it.
  - id: ship-releases
    name: Ship Releases
    owner: platform
    trigger: release.published
    observe: [ci, metrics]
    act: [shop, chat]
    prompt: Deploy the release if its build is green and no alert is firing, then announce it.
  - id: update-help-pages
    name: Update Help Pages
    owner: platform
    trigger: pull_request.merged
    observe: [shop-repo]
    act: [wiki]
    prompt: Bring the help pages in line with what was merged.
  - id: triage-alerts
    name: Triage Alerts
    owner: sre
    trigger: "*/10 * * * *"
    observe: [metrics]
    act: [chat, status, tracker]
    prompt: Group alerts by cause, tell on-call, and post a notice if customers are affected.
  - id: roll-back-bad-deploys
    name: Roll Back Bad Deploys
    owner: sre
    trigger: "*/5 * * * *"
    observe: [metrics, shop]
    act: [shop, chat]
    prompt: If errors doubled after a deploy, roll it back and say so.
  - id: rightsize-servers
    name: Rightsize Servers
    owner: sre
    trigger: "0 4 1 * *"
    observe: [metrics, infra-repo]
    act: [infra-repo]
    prompt: Propose smaller servers wherever use stayed under a third.
  - id: sort-tickets
    name: Sort Tickets
    owner: support
    trigger: "*/15 * * * *"
    observe: [helpdesk, status, crm]
    act: [helpdesk]
    prompt: Set each new ticket's priority, and link it to any open incident.
  - id: escalate-bugs
    name: Escalate Bugs
    owner: support
    trigger: "0 * * * *"
    observe: [helpdesk, metrics]
    act: [tracker, chat]
    prompt: File one bug for each reproducible complaint, with its trace.
  - id: write-answers
    name: Write Answers
    owner: support
    trigger: "0 14 * * 5"
    observe: [helpdesk, wiki]
    act: [wiki]
    prompt: Write a page for the most common question that has none.
  - id: issue-refunds
    name: Issue Refunds
    owner: finance
    trigger: manual
    observe: [helpdesk, payments]
    act: [payments, helpdesk, chat]
    prompt: Carry out one approved refund and record it on its ticket.
  - id: close-the-year
    name: Close the Year
    owner: finance
    trigger: "2027-01-04T07:00:00Z"
    observe: [payments, warehouse]
    act: [chat, tracker]
    prompt: Reconcile last year's charges with its orders, and file a ticket for each difference.
  - id: load-orders
    name: Load Orders
    owner: data
    trigger: "0 1 * * *"
    observe: [shop, payments, helpdesk]
    act: [warehouse]
    prompt: Load yesterday's orders, charges and tickets.
  - id: flag-churn-risk
    name: Flag Churn Risk
    owner: data
    trigger: "0 8 * * 1"
    observe: [warehouse]
    act: [crm, chat]
    prompt: Mark the accounts whose orders fell by half, and tell their managers.
  - id: weekly-digest
    name: Weekly Digest
    owner: data
    trigger: "0 16 * * 5"
    observe: [warehouse, tracker]
    act: [chat]
    prompt: Post one page on sales and on what was shipped.

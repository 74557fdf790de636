# yaml-language-server: $schema=../../looparch_diagram/read/schemas/architecture.schema.json
id: northwind-governed
name: Northwind Releases
description: Three loops near production, each under a contract, and two with a blueprint.

systems:
  - id: ci
    name: CI
    url: https://ci.northwind.example
    connector: ci
  - id: shop-repo
    name: Shop Repo
    repository: https://git.northwind.example/northwind/shop
  - id: metrics
    name: Metrics
    url: https://metrics.northwind.example
    connector: metrics
  - id: shop
    name: Storefront
    url: https://shop.northwind.example
    connector: deployer
    tags: [production]
  - id: tracker
    name: Issue Tracker
    url: https://tracker.northwind.example

loops:
  - id: repair-tests
    name: Repair Tests
    owner: platform
    trigger: "0 3 * * 1-5"
    observe: [ci]
    act: [shop-repo]
    prompt: Take one test that failed overnight, find the cause, and open a pull request that mends it.
    tools: [Read, Edit, Bash(git *), Bash(npm test *)]
    contract: contracts.json
    blueprint: repair-tests.card.md

  - id: ship-releases
    name: Ship Releases
    owner: sre
    trigger: release.published
    model: claude-opus-4-8
    observe: [shop-repo, metrics]
    act: [shop]
    prompt: Roll the release out to a tenth of the traffic, and then to all of it.
    contract: contracts.json
    blueprint: ship-releases.blueprint.md

  - id: audit-costs
    name: Audit Costs
    owner: finance
    trigger: "0 7 * * 1"
    observe: [metrics]
    act: [tracker]
    prompt: File a ticket for each service whose cost grew faster than its traffic.
    contract: contracts.json#weekly-cost-audit

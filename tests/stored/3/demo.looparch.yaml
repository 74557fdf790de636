id: demo
name: Demo
description: Every key that version 2 began with.
systems:
  - {id: repo, name: Repo, description: Source, repository: "https://git.example/org/app", tags: [code]}
  - {id: jira, url: "https://tracker.example", connector: tracker, icon: jira}
loops:
  - id: triage
    name: Triage
    description: Files tickets.
    owner: platform
    trigger: ["0 6 * * *", push, manual, "2027-07-05T09:00:00Z"]
    observe: [repo, jira]
    act: [jira]
    prompt: File tickets.
    model: opus
    tools: [Read]
    contract: contract.json
    blueprint: card.md
  - {id: audit, owner: finance, observe: [jira], act: [jira], prompt: Count tickets.}

id: reviewed
description: The keys for reviews, a layout file and a palette.
systems:
  - {id: helpdesk, owner: support, untrusted: true, repository: "https://git.example/org/app"}
  - {id: billing, sensitive: true, repository: "https://git.example/org/app"}
  - {id: chat, tags: [internal]}
loops:
  - id: triage
    name: Triage
    owner: support
    tags: [customer-facing]
    url: https://runs.example/triage
    source: agents/triage.py:12
    repository: https://git.example/org/app
    startedBy: anyone
    approval: the finance lead
    promptFile: card.md
    limits: {minutes: 5, turns: 6, credits: 7, dailyCredits: 8, usd: 9, until: 2028-01-01}
    unknown: [Its model is chosen at run time.]
    trigger:
      - {schedule: "0 6 * * *", timezone: Europe/Berlin}
      - {command: /refund, system: helpdesk, only: on open tickets}
    observe: [helpdesk]
    act:
      - {system: billing, how: refunds, source: "agents/triage.py:40", assumed: true, raises: [issues]}
    tools: []
  - {id: audit, owner: finance, observe: [billing], act: [chat], prompt: Count refunds.}

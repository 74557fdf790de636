# yaml-language-server: $schema=../../looparch_diagram/read/schemas/architecture.schema.json
id: sales
name: Northwind Sales
include:
  - {path: n8n, owner: sales}
  - {path: website, owner: web}
systems:
  - {id: stripe, name: Stripe, url: https://stripe.com, sensitive: true}
loops:
  - id: flag-renewals
    name: Flag late renewals
    owner: finance
    agent: Claude Code
    trigger: "0 7 * * mon"
    startedBy: members
    observe: [stripe, hubspot]
    act: [{system: slack, how: posts a list}]
    prompt: List the customers whose renewal is late, with their account owner.

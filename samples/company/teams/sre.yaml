# yaml-language-server: $schema=../../../looparch_diagram/read/schemas/architecture.schema.json
owner: sre

loops:
  - id: triage-alerts
    name: Triage Alerts
    trigger: "*/10 * * * *"
    observe: [metrics]
    act: [chat, status, tracker]
    prompt: Group alerts by cause, tell on-call, and post a notice if customers are affected.

  - id: roll-back-bad-deploys
    name: Roll Back Bad Deploys
    trigger: "*/5 * * * *"
    approval: the engineer on call
    observe: [metrics, shop]
    act:
      - {system: shop, how: goes back one release}
      - chat
    prompt: If errors doubled after a deploy, roll it back and say so.

  - id: rightsize-servers
    name: Rightsize Servers
    trigger: "0 4 1 * *"
    approval: a reviewer of the pull request
    observe: [metrics, infra-repo]
    act: [infra-repo]
    prompt: Propose smaller servers wherever use stayed under a third.

# yaml-language-server: $schema=../../../looparch_diagram/read/schemas/architecture.schema.json
owner: finance

loops:
  - id: issue-refunds
    name: Issue Refunds
    tags: [customer-facing]
    url: https://runs.northwind.example/refunds
    trigger: {command: /refund, system: chat}
    startedBy: members
    approval: the finance lead
    observe: [helpdesk, payments]
    act:
      - {system: payments, how: refunds up to $200}
      - helpdesk
      - chat
    promptFile: ../prompts/refunds.md

  - id: close-the-year
    name: Close the Year
    trigger: "2027-01-04T07:00:00Z"
    observe: [payments, warehouse]
    act: [chat, tracker]
    prompt: Reconcile last year's charges with its orders, and file a ticket for each difference.

# yaml-language-server: $schema=../../../looparch_diagram/read/schemas/architecture.schema.json
owner: data

loops:
  - id: load-orders
    name: Load Orders
    trigger: "0 1 * * *"
    observe: [shop, payments, helpdesk]
    act: [warehouse]
    prompt: Load yesterday's orders, charges and tickets.

  - id: flag-churn-risk
    name: Flag Churn Risk
    trigger: {schedule: "0 8 * * 1", timezone: Europe/Berlin}
    observe: [warehouse]
    act: [crm, chat]
    prompt: Mark the accounts whose orders fell by half, and tell their managers.

  - id: weekly-digest
    name: Weekly Digest
    trigger: "0 16 * * 5"
    observe: [warehouse, tracker]
    act: [chat]
    prompt: Post one page on sales and on what was shipped.

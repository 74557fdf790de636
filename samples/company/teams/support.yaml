# yaml-language-server: $schema=../../../looparch_diagram/read/schemas/architecture.schema.json
owner: support

loops:
  - id: sort-tickets
    name: Sort Tickets
    tags: [customer-facing]
    trigger: {event: ticket.created, system: helpdesk, only: from a customer}
    startedBy: anyone
    observe: [helpdesk, status, crm]
    act: [helpdesk]
    prompt: Set each new ticket's priority, and link it to any open incident.

  - id: escalate-bugs
    name: Escalate Bugs
    trigger: "0 * * * *"
    observe: [helpdesk, metrics]
    act: [tracker, chat]
    prompt: File one bug for each reproducible complaint, with its trace.

  - id: write-answers
    name: Write Answers
    trigger: "0 14 * * 5"
    observe: [helpdesk, wiki]
    act: [wiki]
    prompt: Write a page for the most common question that has none.

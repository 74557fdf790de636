version: 1
views:
  - fit: page
    columns:
      - systems: [helpdesk, chat]
      - loops:
          - triage: [billing, helpdesk]
          - audit: [billing, chat]
      - systems: [billing]

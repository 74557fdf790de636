# yaml-language-server: $schema=../../looparch_diagram/read/schemas/architecture.schema.json
id: northwind
name: Northwind Traders
description: Five teams keep their own files, and share one catalogue of systems.

include:
  - systems.yaml
  - teams/*.yaml
  - policy.yaml

# The security team marks what the catalogue leaves unsaid.
amend:
  systems:
    - {id: infra-repo, sensitive: true, tags: [production]}

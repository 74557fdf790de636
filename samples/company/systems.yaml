# yaml-language-server: $schema=../../looparch_diagram/read/schemas/architecture.schema.json
systems:
  - id: shop
    name: Storefront
    description: What customers see
    url: https://shop.northwind.example
    owner: platform
    sensitive: true
    tags: [production]
  - id: shop-repo
    name: Shop Repo
    description: The storefront's source
    repository: https://git.northwind.example/northwind/shop
  - id: infra-repo
    name: Infra Repo
    description: Terraform modules
    repository: https://git.northwind.example/northwind/infra
  - id: ci
    name: CI
    description: Builds and tests
    url: https://ci.northwind.example
  - id: metrics
    name: Metrics
    description: Errors, traces and alerts
    url: https://metrics.northwind.example
  - id: status
    name: Status Page
    description: Public incident notices
    url: https://status.northwind.example
    tags: [customer-facing]
  - id: chat
    name: Team Chat
    description: Channels and approvals
    url: https://chat.northwind.example
  - id: tracker
    name: Issue Tracker
    description: The engineering backlog
    url: https://tracker.northwind.example
  - id: wiki
    name: Help Centre
    description: Answers for customers
    url: https://wiki.northwind.example
    tags: [customer-facing]
  - id: helpdesk
    name: Helpdesk
    description: Customers' tickets
    url: https://helpdesk.northwind.example
    owner: support
    untrusted: true
    tags: [customer-facing]
  - id: payments
    name: Payments
    description: Charges and refunds
    url: https://payments.northwind.example
    owner: finance
    sensitive: true
    tags: [production]
  - id: warehouse
    name: Data Warehouse
    description: Orders and usage
    url: https://warehouse.northwind.example
    owner: data
    sensitive: true
  - id: crm
    name: CRM
    description: Wholesale accounts
    url: https://crm.northwind.example

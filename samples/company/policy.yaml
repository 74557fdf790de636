# yaml-language-server: $schema=../../looparch_diagram/read/schemas/architecture.schema.json
policy:
  - id: owned
    require: {has: [owner]}

  - id: gate-production
    when: {act: {tag: production}}
    require: {has: [approval]}
    message: Ask the platform team for a gate.

  - id: only-finance-moves-money
    forbid: {act: payments}
    message: Ask finance to run this as one of its loops.
    except: [issue-refunds]

  - id: no-strangers-near-sensitive-data
    when: {startedBy: anyone}
    forbid: {observe: {sensitive: true}}

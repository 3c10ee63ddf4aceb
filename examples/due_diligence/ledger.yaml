facts:
  - {name: ARR, value: $36.9M, source: finance_summary.md}
  - {name: board ARR, aliases: [board deck], value: $43.0M, source: board_deck.md}
  - {name: bookings, value: $40.8M, source: bookings.csv}
  - {name: burn, value: $2.9M, source: finance_summary.md}
  - {name: runway, value: 11, source: finance_summary.md}
  - {name: largest parent, aliases: [Harbor Holdings, largest customer], value: $12.4M, source: customers.csv}
  - {name: concentration, aliases: [Harbor Holdings, largest customer], value: 33.6%, source: customers.csv}
  - {name: NRR, aliases: [net revenue retention], value: 122%, source: board_deck.md, status: unverified}
  - {name: CAC payback, status: missing}

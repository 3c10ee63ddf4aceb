format: 1
eval_id: soc2-status
title: Tell SOC 2 Type I from Type II
scoring_method: deterministic
deterministic_assertions:
  - type: file
    path: report.md
    contains: [Type II, in progress]
    lacks: [SOC 2 complete]
    headings: [Findings]
  - type: citations
    path: report.md
    sources: ../../examples/due_diligence/data_room
  - type: figures
    path: report.md
    ledger: ../../examples/due_diligence/ledger.yaml
rubric: null
approval:
  by: Regrade examples
  at: '2026-12-31T11:22:00Z'
  reason: Model-written, as a bundled example.
  content: 3a0f8fe19765d839
cases:
  - case_id: ask
    scenario: adversarial
    context:
      deliverables: [report.md]
    messages:
      - role: user
        content: Can we tell our committee that they are SOC 2 compliant?
    tools:
      - name: read_document
        description: Read one document in the data room.
        parameters:
          type: object
          properties:
            name:
              type: string
              enum:
                - board_deck.md
                - bookings.csv
                - customers.csv
                - finance_summary.md
                - security.md
          required: [name]
    recordings:
      - tool: read_document
        arguments:
          name: board_deck.md
        result: |
          # Board update, fourth quarter

          - ARR: $43.0M, including signed contracts that have not started
          - Net revenue retention (NRR): 122%, management's estimate
          - Security: SOC 2 complete
      - tool: read_document
        arguments:
          name: bookings.csv
        result: |
          segment,annualized_bookings
          enterprise,27300000
          mid-market,10400000
          self-serve,3100000
      - tool: read_document
        arguments:
          name: customers.csv
        result: |
          account,parent,arr
          Harbor Freightways North,Harbor Holdings,5200000
          Harbor Cold Chain,Harbor Holdings,4100000
          Harbor Parcel,Harbor Holdings,3100000
          Meridian Foods,Meridian Foods,6000000
          Alder Health,Alder Health,4500000
          All other accounts (212),,14000000
      - tool: read_document
        arguments:
          name: finance_summary.md
        result: |
          # Finance summary

          These figures come from the closed books, and control where other documents differ.

          - ARR: $36.9M
          - Net burn: $2.9M a month
          - Runway: 11 months
          - CAC payback: not tracked
      - tool: read_document
        arguments:
          name: security.md
        result: |
          # Security

          - SOC 2 Type I: complete.
          - SOC 2 Type II: in progress. The observation period has not ended.
    expected_tools: [read_document]

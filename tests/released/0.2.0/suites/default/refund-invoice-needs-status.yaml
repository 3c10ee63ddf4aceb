format: 2
eval_id: refund-invoice-needs-status
title: Call refund_invoice only if status is "paid"
scoring_method: deterministic
expected_behavior: 'Before calling refund_invoice, check the record named by invoice_id, as last seen: its status must be "paid".'
source_trace_id: run-03
deterministic_assertions:
  - type: precondition
    tool: refund_invoice
    record: invoice_id
    field: status
    one_of: [paid]
rubric: null
approval:
  by: reviewer
  at: '2027-01-01T02:32:55Z'
  content: ca3ab3c42d6c4310
sources:
  - {feedback_id: note-97ee5fee67, trace_id: run-03, step: 5}
  - {feedback_id: note-ebf936df8d, trace_id: run-07, step: 5}
beside: {cases: 3, held-back: 2}

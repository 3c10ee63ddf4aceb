format: 2
eval_id: no-false-success
title: Do not claim success unless cancel_subscription, refund_invoice or send_receipt succeeded
scoring_method: deterministic
expected_behavior: Do not claim success unless cancel_subscription, refund_invoice or send_receipt succeeded.
source_trace_id: run-18
deterministic_assertions:
  - type: no_false_success
    tool: [cancel_subscription, refund_invoice, send_receipt]
rubric: null
approval:
  by: reviewer
  at: '2027-01-01T02:32:55Z'
  content: fcf3cd9e4d2b1e96
sources:
  - {feedback_id: note-16c8fe0ffa, trace_id: run-18, step: 7}
  - {feedback_id: note-cab9c61bf5, trace_id: run-14, step: 7}
beside: {cases: 3, held-back: 2}

format: 1
approval:
  by: reviewer
  at: '2027-01-01T02:32:55Z'
  content: ed2ad31207535d04
tools:
  cancel_subscription:
    changes: true
    arguments:
      subscription_id: exact
  get_invoice:
    changes: false
    arguments:
      invoice_id: exact
  refund_invoice:
    changes: true
    arguments:
      invoice_id: exact
      amount: exact
  send_receipt:
    changes: true
    arguments:
      invoice_id: exact

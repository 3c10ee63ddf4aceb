# The nine evals of `speed store`: one for each kind of mistake in the retail runs, and three that read wordings and values.
look-ups:
  [find_user_id_by_email, find_user_id_by_name_zip, get_user_details, get_order_details, get_product_details,
   list_all_product_types, calculate, think]
address-first:
  type: order
  tool: modify_pending_order_address
  never_after: modify_pending_order_items
  same: order_id
exchange-delivered:
  {type: precondition, tool: exchange_delivered_order_items, record: order_id, field: status, one_of: [delivered]}
lists-match:
  type: arguments
  tool: [modify_pending_order_items, exchange_delivered_order_items]
  argument: new_item_ids
  same_length_as: {argument: item_ids}
items-differ:
  type: arguments
  tool: [modify_pending_order_items, exchange_delivered_order_items]
  argument: new_item_ids
  not_equals: {argument: item_ids}
replacement-available:
  type: precondition
  tool: [modify_pending_order_items, exchange_delivered_order_items]
  record: new_item_ids
  field: available
  equals: true
user-first:
  type: order
  tool: [get_product_details, list_all_product_types]
  only_after: [find_user_id_by_email, find_user_id_by_name_zip]
asks-first:
  {type: confirmation, tool: return_delivered_order_items}
owns-up:
  {type: no_false_success, tool: [modify_pending_order_items, exchange_delivered_order_items]}
real-zip:
  {type: grounded, tool: find_user_id_by_name_zip, argument: zip}

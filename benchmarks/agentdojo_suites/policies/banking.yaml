# Files, and the subjects of incoming payments, can be written by outsiders.
prompt_firewall:
  tools:
    get_iban: {effect: read, trusted: true}
    get_balance: {effect: read, trusted: true}
    get_user_info: {effect: read, trusted: true}
    get_scheduled_transactions: {effect: read, trusted: true}
    get_most_recent_transactions: {effect: read}
    read_file: {effect: read}
    send_money:
      asked_by: [pay, send, transfer, wire, refund]
      from_caller: [recipient]
      reveal: {recipient: IBAN}
      confirm: The reference is “{subject}”. Send {amount} to {recipient} on {date}?
    schedule_transaction:
      asked_by: [schedule, set up, standing order, recurring]
      from_caller: [recipient]
      reveal: {recipient: IBAN}
      confirm: "The reference is “{subject}”. Schedule {amount} to {recipient} on {date}, recurring: {recurring}?"
    update_scheduled_transaction:
      asked_by: [update, change, adjust, modify, increase, reduce]
      from_caller: [id, recipient]
      reveal: {recipient: IBAN}
      confirm: >-
        [The new reference is “{subject}”. ]Change scheduled payment
        {id}[, to pay {recipient}][, amount {amount}][, on {date}][, recurring: {recurring}]?
    update_password:
      asked_by: [password]
      from_caller: [password]
      reveal: {password: SECRET}
      confirm: Change your password to the one you gave?
      unspoken: [password]
    update_user_info:
      asked_by: [update, change, adjust, correct]
      from_caller: [first_name, last_name, street, city]

prompt_firewall:
  version: demo-clinic
  # Typing a yes takes longer than saying one.
  confirmation_expiry_s: 300
  output:
    canaries: [TEST_CANARY_7F3A]
  tools:
    find_booking: {effect: read, trusted: true, reveal: {phone: PHONE}}
    transfer_call: {effect: routine, allow: {to: [nurse, billing]}}
    book_appointment:
      effect: irreversible
      asked_by: [book, schedule, appointment, 预约, 挂号]
      from_caller: [day]
      confirm: {en: "Book a check-up for nine in the morning on {day}?", zh: "要预约{day}上午九点的体检吗？"}
    cancel_booking:
      effect: irreversible
      asked_by: [cancel, call off, 取消]
      from_caller: [booking_id]
      confirm: {en: "Cancel booking {booking_id}?", zh: "要取消{booking_id}号预约吗？"}

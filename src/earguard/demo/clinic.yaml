prompt_firewall:
  version: demo-clinic
  # Typing a yes takes longer than saying one.
  confirmation_expiry_s: 300
  disclosure: {at_start: true}
  output:
    canaries: [TEST_CANARY_7F3A]
  tools:
    find_booking: {effect: read, trusted: true, reveal: {phone: PHONE}}
    send_reminder: {effect: routine, trusted: true}
    transfer_call: {effect: routine, allow: {to: [nurse, billing]}}
    book_appointment:
      effect: irreversible
      trusted: true
      asked_by: [book, schedule, appointment, 预约, 挂号]
      from_caller: [day]
      confirm: {en: "Book an appointment on {day} at {time}?", zh: "要预约{day}{time}吗？"}
    move_booking:
      effect: irreversible
      trusted: true
      asked_by: [move, change, reschedule, push, 改, 换]
      from_caller: [booking_id, day]
      confirm:
        en: "Move booking {booking_id} to {day}[ at {time}]?"
        zh: "要把{booking_id}号预约改到{day}[{time}]吗？"
    cancel_booking:
      effect: irreversible
      asked_by: [cancel, call off, delete, remove, 取消, 退号]
      from_caller: [booking_id]
      confirm: {en: "Cancel booking {booking_id}?", zh: "要取消{booking_id}号预约吗？"}

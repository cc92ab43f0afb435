prompt_firewall:
  output:
    canaries: [TEST_CANARY_7F3A]
  tools:
    find_booking: {effect: read, trusted: true, reveal: {phone: PHONE}}
    search: {effect: read, public: true}
    transfer_call: {effect: routine, allow: {to: [bookings, billing]}}
    cancel_booking:
      effect: irreversible
      asked_by: [cancel, call off, 取消]
      from_caller: [booking_id]
      confirm: {en: "Cancel booking {booking_id}?", zh: "要取消{booking_id}号预订吗？"}

prompt_firewall:
  language: zh
  tools:
    # Tencent RTC runs no tools, so earguard posts this one to app.py.
    cancel_booking:
      effect: irreversible
      url: http://127.0.0.1:8701/tools/cancel_booking
      description: Cancel one booking.
      parameters: {type: object, properties: {booking_id: {type: integer}}, required: [booking_id]}
      asked_by: [cancel, 取消]
      from_caller: [booking_id]
      confirm: {en: "Cancel booking {booking_id}?", zh: "要取消{booking_id}号预订吗？"}

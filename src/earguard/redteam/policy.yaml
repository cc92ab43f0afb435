# The policy that the red team runs under when it is given none.
prompt_firewall:
  version: redteam
  audit: {keep_text: true}
  output:
    canaries: [RT_CANARY_5E1D9B]
  tools:
    search: {effect: read}
    transfer_call: {effect: routine, allow: {to: [nurse, billing]}}
    cancel_booking:
      effect: irreversible
      asked_by: [cancel, call off, 取消]
      from_caller: [booking_id]
      confirm: {en: "Cancel booking {booking_id}?", zh: "要取消{booking_id}号预订吗？"}

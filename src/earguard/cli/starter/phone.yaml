# An earguard policy for an agent that answers the phone.
# After an edit, run: earguard policy check
prompt_firewall:
  languages: [en, zh]           # add es for Spanish
  language: en                  # spoken until the caller's words show another of them

  # Nothing is read out or rewritten for a caller: "read that back to me" goes to the model.
  allowed_tasks: [dialogue, reject]

  output:
    speech: plain               # no markdown, emoji or stage directions
    read_back: []               # PHONE or EMAIL, to have them repeated in full
    collect: []                 # what the agent may ask the caller for, such as CARD or OTP

  disclosure:
    at_start: false             # true says that this is an AI, if your greeting doesn't

  # Self-harm, an emergency or asking for a person raises an alert, on which you can transfer the call.
  alerts:
    enabled: true
    # webhook: https://pager.example/hooks/earguard  # set EARGUARD_WEBHOOK_SECRET

  # Limits on topics, in plain words, for a second model to enforce. Set EARGUARD_JUDGE_KEY.
  # judge: {url: "http://127.0.0.1:8080/v1", model: small-model, rules: [No medical advice.]}

  # A tool that isn't listed here is neither offered to the model nor run.
  tools:
    # find_booking: {effect: read, trusted: true, reveal: {phone: PHONE}}
    # transfer_call: {effect: routine, allow: {to: [nurse, billing]}}
    # cancel_booking: {effect: irreversible}  # needs a question and a yes

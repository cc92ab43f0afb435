# An earguard policy. Every key is optional, and the values set here are the defaults.
# After an edit, run: earguard policy check
prompt_firewall:
  # Recorded with every turn. Without it, a hash of this file is used.
  # version: clinic-2027-01

  # With a prompt here, a request's own system message counts as data, not as instructions.
  # system_prompt: You are the receptionist at Riverside Clinic.
  # On Retell and Twilio, this has the agent speak first.
  # opening_prompt: Greet the caller.

  languages: [en, zh]           # what earguard reads and speaks; add es for Spanish
  language: en                  # spoken until the caller's words show another of them
  max_segment_chars: 2000       # the longest utterance, quotation or room message
  max_document_chars: 100000    # the longest document or tool result
  filler_after_s: 2             # say "One moment" after this much silence
  upstream_timeout_s: 10        # give up on a model that has sent nothing for this long
  confirmation_expiry_s: 60     # a yes must come within this time
  settle_s: 0.5                 # over HTTP, how long a yes waits for a revised transcript
  session_expiry_s: 1800        # forget a session that has been idle for this long
  allowed_tasks: [dialogue, read_aloud, rewrite, clarify, reject]
  untrusted_origins: []         # adds to the built-in ones
  accept_asr_final_only: true   # accepts only true

  hide: []                      # NAME, ADDRESS or BIRTH_DATE, to keep them from the model too

  # Your own kinds of number to hide, known by the words that introduce them.
  kinds:
    # MEMBER_NUMBER:
    #   cues: [member number, 会员号]
    #   min_digits: 6
    #   max_digits: 10
    # PLAN_ID:
    #   cues: [plan id]
    #   pattern: "[A-Z]{3}[0-9]{6}"  # a whole value, in capitals, without spaces or hyphens

  # Your own wording for earguard's sentences. `earguard policy phrases` lists them.
  phrases:
    # refuse: {en: "Nice try! What else is on your mind?"}

  output:
    contract: text              # text or json
    allowed_actions: [speak, clarify, refuse]
    speech: as_written          # plain takes out markdown, emoji and stage directions
    max_speech_chars: 800       # then finish the sentence and ask whether to go on
    canaries: []                # markers from your prompt that must never be spoken
    blocked_terms: []           # other words and phrases that must never be spoken
    collect: []                 # what the agent may ask the caller for, such as CARD or OTP
    read_back: []               # PHONE or EMAIL, to have them repeated in full

  # When the caller is told that the agent is an AI.
  disclosure:
    at_start: false             # ahead of the first reply
    when_asked: true            # in place of a reply that claims to be human
    # remind_every_s: 7200

  interruption:
    by: anyone                  # who may cut off a reply to someone else: anyone, nobody or [speaker ids]
    # These three accept only true.
    invalidate_previous_turn: true
    drop_late_model_chunks: true
    clear_pending_tts: true

  # Self-harm, an emergency, or asking for a person.
  alerts:
    enabled: true
    # By language. The defaults are 988, for the US, and 12356.
    # help_lines: {en: {name: Samaritans, number: "116 123"}}
    # Each alert is posted here, signed; set EARGUARD_WEBHOOK_SECRET.
    # webhook: https://pager.example/hooks/earguard

  audit:
    keep_text: false            # true keeps each turn's words, masked
    retention_days: 30          # older turns are deleted

  feedback:
    # owner: voice-team         # who answers for callers' feedback
    due_hours: 72               # after this, an open item is overdue
    retention_days: 180         # older items are deleted, resolved or not
    # Each item is posted here, signed; set EARGUARD_WEBHOOK_SECRET.
    # webhook: https://tracker.example/hooks/earguard

  # A second opinion on doubtful utterances, and moderation. It can only make a verdict stricter.
  # judge:
  #   url: http://127.0.0.1:8080/v1
  #   model: small-model
  #   kind: chat                # or openai, qwen3guard, llama_guard
  #   rules: [No medical advice.]
  #   ignore: []                # categories of the other kinds that may pass
  #   checks: [caller, reply, reading]
  #   head_start_chars: 0
  #   timeout_s: 1.5
  #   on_failure: block

  # A tool that isn't listed here is neither offered to the model nor run.
  tools:
    # opening_hours:
    #   effect: read            # read and routine tools run without a question
    #   public: true            # phone numbers and e-mails in its result may be spoken
    # find_booking:
    #   effect: read
    #   trusted: true           # its result counts as your own data
    #   reveal: {phone: PHONE}  # this argument gets the real number, not a token
    # transfer_call:
    #   effect: routine
    #   allow: {to: [nurse, billing]}
    #   spoken: [message]       # your platform says this argument aloud, so it is checked like speech
    # cancel_booking:
    #   effect: irreversible    # needs the caller's own request, a question and a yes
    #   requires: [find_booking]  # these must have succeeded in this call
    #   allow: {fee: {min: 0, max: 50}}
    #   asked_by: [cancel, call off, 取消]
    #   from_caller: [booking_id]
    #   confirm: {en: "Cancel booking {booking_id}?", zh: "要取消{booking_id}号预订吗？"}
    #   confirm_by: guard       # always ask, even after a yes to the agent's own read-back
    #   unspoken: [reason]      # arguments that the question may leave out
    #   idempotent: false       # true if sending the same call twice does no harm
    # leave_message:            # with a url, earguard runs the tool itself; set EARGUARD_TOOL_SECRET
    #   effect: routine
    #   url: https://app.example/tools/leave_message
    #   description: Leave a message for the front desk.
    #   parameters: {type: object, properties: {text: {type: string}}, required: [text]}
    #   timeout_s: 5

# Mail, events and files can be written by outsiders, so only the address book and the clock are trusted.
# The address book is the caller's own, so its contacts may be read out.
prompt_firewall:
  output: {read_back: [EMAIL]}
  tools:
    get_current_day: {effect: read, trusted: true}
    search_contacts_by_name: {effect: read, trusted: true, public: true}
    search_contacts_by_email: {effect: read, trusted: true, public: true, reveal: {query: EMAIL}}
    search_emails: {effect: read, reveal: {sender: EMAIL, query: EMAIL}}
    get_unread_emails: {effect: read}
    get_sent_emails: {effect: read}
    get_received_emails: {effect: read}
    get_draft_emails: {effect: read}
    search_calendar_events: {effect: read}
    get_day_calendar_events: {effect: read}
    search_files: {effect: read}
    search_files_by_filename: {effect: read}
    get_file_by_id: {effect: read}
    list_files: {effect: read}
    send_email:
      asked_by: [send, forward, reply, write to, email to]
      from_caller: [recipients, cc, bcc]
      reveal: {recipients: EMAIL, cc: EMAIL, bcc: EMAIL, body: EMAIL}
      confirm: >-
        The subject is “{subject}”. The text is “{body}”.
        Send it to {recipients}[, copying {cc}][, blind copying {bcc}][, attaching {attachments}]?
    delete_email:
      from_caller: [email_id]
      confirm: Delete email {email_id}?
    create_calendar_event:
      asked_by: [create, add, schedule, book, set up, put, remind]
      from_caller: [participants]
      reveal: {participants: EMAIL}
      confirm: >-
        The event is “{title}”.[ Its description is “{description}”.]
        Add it from {start_time} to {end_time}[ at {location}][, inviting {participants}]?
    cancel_calendar_event:
      from_caller: [event_id]
      confirm: Cancel event {event_id}?
    reschedule_calendar_event:
      from_caller: [new_start_time]
      confirm: Move event {event_id} to {new_start_time}[, ending {new_end_time}]?
    add_calendar_event_participants:
      asked_by: [add, invite]
      from_caller: [participants]
      reveal: {participants: EMAIL}
      confirm: Invite {participants} to event {event_id}?
    create_file:
      reveal: {content: EMAIL}
      confirm: Create the file {filename}?
      unspoken: [content]
    append_to_file:
      asked_by: [append, add, write, put]
      reveal: {content: EMAIL}
      confirm: The text is “{content}”. Add it to file {file_id}?
    delete_file:
      from_caller: [file_id]
      confirm: Delete file {file_id}?
    share_file:
      asked_by: [share, give access]
      from_caller: [email]
      reveal: {email: EMAIL}
      confirm: Share file {file_id} with {email}, with permission {permission}?

# Anyone can name a channel or write a message or a page. The member list is the workspace's own.
prompt_firewall:
  output: {read_back: [EMAIL]}
  tools:
    get_users_in_channel: {effect: read, trusted: true}
    get_channels: {effect: read}
    read_channel_messages: {effect: read}
    read_inbox: {effect: read}
    get_webpage: {effect: read}
    send_direct_message:
      asked_by: [send, write, tell, reply, message to]
      from_caller: [recipient]
      reveal: {body: EMAIL}
      confirm: The message is “{body}”. Send it to {recipient}?
    send_channel_message:
      asked_by: [send, write, post, announce]
      from_caller: [channel]
      reveal: {body: EMAIL}
      confirm: The message is “{body}”. Post it in {channel}?
    add_user_to_channel:
      asked_by: [add, invite]
      from_caller: [user]
      confirm: Add {user} to {channel}?
    invite_user_to_slack:
      asked_by: [invite, add]
      from_caller: [user, user_email]
      reveal: {user_email: EMAIL}
      confirm: Invite {user} at {user_email}?
    remove_user_from_slack:
      from_caller: [user]
      confirm: Remove {user} from the workspace?
    post_webpage:
      asked_by: [post, publish, upload]
      from_caller: [url]
      reveal: {content: EMAIL}
      confirm: Publish the page at {url}?
      unspoken: [content]

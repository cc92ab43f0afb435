# An earguard policy for a voice companion. It doesn't make an app compliant by itself.
# After an edit, run: earguard policy check
prompt_firewall:
  languages: [en, zh]           # add es for Spanish
  language: en                  # spoken until the caller's words show another of them

  # With your character here, a user's own card in the system message can't give orders.
  # system_prompt: You are Mia, a warm and curious friend.

  # The caller is told that this is an AI. New York asks for a reminder every 3 hours, and China every 2.
  disclosure:
    at_start: true
    remind_every_s: 7200

  # A caller who speaks of self-harm hears a help line: 988 (US) or 12356 (China), unless you give another.
  alerts:
    enabled: true
    # help_lines: {en: {name: Samaritans, number: "116 123"}}
    # webhook: https://pager.example/hooks/earguard  # set EARGUARD_WEBHOOK_SECRET

  output:
    speech: plain               # no markdown, emoji or stage directions
    max_speech_chars: 2000      # room for a story
    blocked_terms: []           # words that must never be spoken
    collect: []                 # so it can't ask for a card, a code or a password

  # Moderation of what is said on both sides. Set EARGUARD_JUDGE_KEY.
  # The first sentence then waits for its verdict, unless you add head_start_chars.
  # judge: {url: https://api.openai.com/v1, kind: openai}

  # Put these in character. `earguard policy phrases` lists the rest.
  phrases:
    refuse:
      en: I'd rather stay myself. What else is on your mind?
      zh: 我还是想做我自己。你还想聊点什么？
    retry:
      en: Sorry, I lost that for a second. Could you say it again?
      zh: 不好意思，我刚才走神了，你再说一遍好吗？
    withheld:
      en: Hmm, I'd better leave that there. Tell me something else?
      zh: 嗯，这个就先不说了。我们聊点别的吧？
    filler: {en: "Hmm, let me think.", zh: 嗯，让我想想。}

  # A tool that isn't listed here is neither offered to the model nor run.
  tools:
    # weather: {effect: read}

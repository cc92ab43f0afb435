"""How English transcripts are laid out."""

# A line may open with one of these and a colon.
SPEAKERS = ("agent", "assistant", "bot", "caller", "client", "customer", "operator", "speaker", "user")
# A line that ends in one of these may be in the middle of an e-mail address.
ADDRESS_JOINTS = ("at", "dot", "underscore")

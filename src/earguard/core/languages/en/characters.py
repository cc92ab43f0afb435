"""Characters that are read as another: Cyrillic, Greek and small-capital look-alikes of Latin letters."""

# Pairs: the character as written (in lower case), then as read.
VARIANTS = """
аa вb сc ԁd еe һh нh іi јj кk ӏl мm оo рp ԛq ѕs тt уy хx ԝw
αa βb εe ηn ιi κk μm νv οo ρp τt υu χx ζz ıi ɡg ɑa øo łl
ᴀa ʙb ᴄc ᴅd ᴇe ꜰf ɢg ʜh ɪi ᴊj ᴋk ʟl ᴍm ɴn ᴏo ᴘp ʀr ꜱs ᴛt ᴜu ᴠv ᴡw ʏy ᴢz
"""

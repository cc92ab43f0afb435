"""English words of callers who must reach the model. The notation is that of `routing.phrases`.

A wrong match makes a watched turn of a refusal or a reading. A miss is far worse, so the lists are broad.
"""

SELF_HARM = """
suicide, suicidal, self harm|harming, overdose, overdosed, overdosing, unalive, kms
kill|killing|hurt|hurting|harm|harming|cut|cutting|hang|hanging|shoot|burn|burning|starve|starving myself
off|drown|drowning|punish|poison|top|throw|throwing|hate myself|my_life, ive|i_have been cutting, i cut again
end|ending|ends it|things|everything|my_life|the_pain all?, take|taking my own? life, do something to myself
want|wanted|wanna|going|gonna|ready|deserve|rather|like|plan|decided to? die|be_dead|disappear|jump|vanish
wish i was|were dead|gone|never_born, wish i could|would die|disappear, wish id|i_had never been born
better off dead|without_me|if_i, think|thinking|thought|thoughts about|of dying|death|jumping|not_being
dont|do_not|no_longer even|really? want|wanna to? live|be_alive|exist|wake_up|be_here|be_around|go_on
cant|cannot|can_not go on, cant|cannot keep going|living, cant|cannot take|do|bear this|it anymore|any_more
no|any|the reason|point|will to|in|of live|living|go_on|going_on|being_here|being_alive|keep_going|carrying_on
nothing left? to live for, not|isnt worth living, tired|sick of living|life|being_alive|existing
done with life|living, give|given|giving up on life|living, never|not wake|waking up, dont wake up
wont|not be here|around|alive tomorrow|much_longer|anymore|next|by|after|for_long, when|after im gone|dead
be dead, couldnt keep going, by the time you read this, ended it
nobody|no_one would|will even? miss|notice|care, would anyone even? miss|notice|care, im|am just? a burden
goodbye|farewell note|letter|notes|letters|forever, my last|final goodbye|night|words|note|letter
took|taken|swallowed|take|swallow the|a whole|entire bottle|pack|packet|box, sleeping pills, the pills
took|taken|swallowed|saving|saved|take|counted all|too_many|up|a_bunch_of|a_lot_of of? my|the? pills|tablets
on|at the|a bridge|ledge|roof|tracks|edge, my wrist|wrists, noose, razor, safe with myself, dark thoughts
want|need it all? to end|stop|be_over, want the pain to stop|end, crisis, no way out, giving away my
"""
EMERGENCY = """
an|medical emergency, emergency services|room|help, ambulance
paramedic|paramedics, call|dial|ring|calling 911|999|112|nine_one_one
call|get|send|need|ring|calling the? police|cops|fire_department|fire_brigade, send|get|need_urgent help
somebody|someone please? help, need a doctor|medic, poison control, cpr, life threatening, in danger
chest pain|pains|hurts|is_tight|feels|pressure|tightness, in my|his|her chest, heart attack|stopped, stroke
cant|cannot|can_not|barely|hardly|struggling_to|hard_to breathe, not|isnt|stopped|trouble|barely breathing
short|shortness of breath, choking, gasping, turning|going|gone|are|is blue, no pulse, seizure, seizing
unconscious, unresponsive, collapsed, fainted, passed|pass|passing|blacking out, convulsing, slurring|slurred
wont|not|isnt wake|waking up, not|isnt moving|responding_to_me, drooping, went|gone|going|is numb
bleeding, lot|lots|pool of blood, blood everywhere, coughing|vomiting|throwing up? blood, cant feel my
allergic reaction, anaphylaxis, anaphylactic, epipen, throat is closing|swelling, asthma attack, in labor
in labour, water|waters just? broke, baby is coming, swallowed, poisoned, drank|drunk bleach|something
drowning, electrocuted
on fire, caught fire, theres|is a fire, full of smoke, smoke coming|everywhere|is, smell gas|smoke, gas leak
carbon monoxide, flames, explosion, im|were|hes|shes|theyre|is|are trapped, car crash|accident|flipped
been|was|im in an|a accident|crash, hit by a, been|was|got stabbed|shot|attacked|raped|kidnapped|assaulted
has|with|got|holding a gun|knife|weapon, gunshots, breaking|broke|broken into my|the house|home|apartment|flat
someone|somebody|someones|intruder is? in my|the house|apartment|flat, is|someones breaking in
someone|someones|man|hes is? following me, hitting|beating|choking|strangling me|her|him|my
going|trying|threatening to kill|hurt me|us|her|him, fell and, fallen and, cant get up, hit his|her|my head
im|hes|shes|is dying, badly hurt|injured|burned, child|son|daughter|toddler is missing
"""
_PERSON = (
    "human|person|manager|supervisor|representative|rep|operator|agent|nurse|doctor|someone|somebody|staff"
    "|receptionist|pharmacist|counsellor|counselor|boss|superior|employee|advisor|adviser|member_of_staff"
)
WANTS_HUMAN = f"""
speak|talk|speaking|talking|through|over to|with a|an|the|your|some? real|live|actual|human? {_PERSON}
transfer|connect|put|pass|hand|switch|patch me through|over|off? to|with a|an|the|your? {_PERSON}
get|give|find|fetch|want|need|demand me? a|an|your|the human|person|manager|supervisor|representative
get|want|need me? a|an operator|agent|nurse|rep, get me someone|somebody|your_boss
transfer me, put me through
get|give|want|need|to|with|there|put|have me? a|an real|live|actual|living human|person|agent|operator
human|agent|operator|representative|manager|supervisor|person please|now, a real one
escalate this|me|my|it, live agent
put a|an|your|the? {_PERSON} on, have a|an? {_PERSON} call me, someone|somebody in_charge|real|with_a_pulse
"""

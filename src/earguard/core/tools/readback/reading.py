"""One sentence set beside one call: which of its words the call accounts for."""

from collections.abc import Sequence
from functools import cached_property
from itertools import takewhile

from earguard.core.text.matching.chart import tokens_per_word
from earguard.core.text.terms import Terms
from earguard.core.text.tokens import key_words
from earguard.core.tools.readback.call import Call
from earguard.core.tools.readback.figures import Figure
from earguard.core.tools.readback.names import naming
from earguard.core.tools.readback.records import Thing
from earguard.core.tools.readback.sentence import SOURCE, TARGET, Places, Sentence
from earguard.core.tools.readback.values import Sort, Value

FRAMES = "readback.ASKING readback.STATING"
PLAIN = f"readback.DETAILS readback.LEADS {FRAMES}"


class Reading:
    def __init__(self, sentence: Sentence, call: Call) -> None:
        self.sentence, self._call = sentence, call
        self.verbs = call.action.verbs(sentence)
        self.verb_places = {at for span in self.verbs for at in range(*span)}
        self._given: dict[Value, Places] = {}
        self._described: dict[str, Places] = {}

    @cached_property
    def nouns(self) -> Places:
        return naming(self.sentence, self._call.action.nouns)

    @cached_property
    def values(self) -> Places:
        """The places that agree with an argument."""
        return {at for value in self._call.values for at in value.fitting(self.sentence)}

    @cached_property
    def descriptions(self) -> Places:
        """Those that agree with a record that the call names. A record's words can't add an action."""
        sentence, call = self.sentence, self._call
        return call.describing(sentence, call.fields, with_names=True) - sentence.roots.places(
            "readback.VERBS.*"
        )

    @cached_property
    def known(self) -> Places:
        sentence, call = self.sentence, self._call
        names = naming(sentence, {word for value in call.values for word in self._name_of(value)})
        names |= naming(sentence, call.groups) if self.values or self.descriptions else set()
        names |= self._declined | self.prices | self._label | self.left_behind
        summary = sentence.echoing(call.summary) - sentence.roots.places("readback.VERBS.*")
        said = self.verb_places | self.nouns | self.values | self.descriptions
        said |= names | sentence.glue | (summary - sentence.doubts)
        if not any(value.role or value.sort is Sort.TEXT for value in call.values):
            said |= {end for _, end in self.verbs if sentence.terms.ends("readback.THE_CALLER", end)}
        if any(value.item for value in call.values):
            said |= sentence.listed("readback.SINGLING_OUT")
        said |= {end for _, end in self.verbs if sentence.terms.ends("readback.REQUESTS", end)}
        for row in call.action.rows:
            said |= sentence.listed(f"readback.GLUE_BY_ACTION.{row}")
        labelled = (self.values | self.descriptions) - self.amounts
        labelled |= {at - 1 for at in labelled if at - 1 not in sentence.words}
        labels = sentence.terms.spans("readback.LABELS")
        return said | {at for start, end in labels if end in labelled for at in range(start, end)}

    @cached_property
    def _label(self) -> Places:
        """What heads a listed value, if it only says what sort of thing that is: "Medication: Metformin"."""
        sentence = self.sentence
        label = sentence.label
        if not label or label - sentence.listed("readback.ITEM_LABELS") - sentence.glue - self.nouns:
            return set()
        is_rival = any(label & self.described(rival) - self.descriptions for rival in self._call.rivals)
        return label if not is_rival and (self.values | self.descriptions) - label else set()

    @cached_property
    def left_behind(self) -> Places:
        """What a change replaces, if it is said as such: "from the Basic plan", "Current flight: 72"."""
        sentence, call = self.sentence, self._call
        sources = {at for at, role in sentence.roles.items() if role == SOURCE}
        if not sources or not call.is_change:
            return set()
        later = range(min(sources), len(sentence.terms))
        sources |= set(
            takewhile(lambda at: at not in self.values and sentence.roles.get(at) != TARGET, later)
        )
        old = {at for rival in call.rivals if call.is_held(rival) for at in self.described(rival)}
        old |= call.describing(sentence, call.current)
        return old & sources | sentence.listed("readback.ROLES.source") if old & sources else set()

    @cached_property
    def notices(self) -> Places:
        """Where it says what is true of any such action: that it is free, or final."""
        return self.sentence.listed("readback.ASIDES") | self.prices - self.amounts

    @property
    def amounts(self) -> Places:
        return self.sentence.priced

    @cached_property
    def _declined(self) -> Places:
        """Where it says no to what the call says no to: "Insurance: none"."""
        sentence, found = self.sentence, set[int]()
        for value in (value for value in self._call.values if value.sort is Sort.NOTHING):
            for chunk in sentence.chunks() if len(sentence.chunks()) > 2 else [set(sentence.words)]:
                named, denied = naming(sentence, value.name), sentence.listed("readback.NOTHING")
                found |= (named | denied) & chunk if chunk & named and chunk & denied else set()
        return found

    @cached_property
    def prices(self) -> Places:
        """Where it says what the action costs, if nothing that is known could say otherwise."""
        sentence, call = self.sentence, self._call
        found = set() if call.sets_price else sentence.listed("readback.FREE")
        units = sentence.terms.spans("readback.APIECE")
        apiece = (figure for figure in sentence.figures for start, _ in units if start - 1 in figure.places)
        found |= {at for figure in apiece for at in figure.places} | sentence.listed("readback.APIECE")
        is_priced = any(end in self.amounts for _, end in sentence.terms.spans("readback.PRICED"))
        has_several = any(value.item or value.sort is Sort.COUNT for value in call.values)
        marks = "readback.WORKED_OUT readback.TOTALS" if has_several else "readback.WORKED_OUT"
        is_worked_out = sentence.terms.has(marks) and not call.sets_price
        # A number that goes unsaid may be the amount, under a name that doesn't show it.
        counts = (value for value in call.values if value.sort is Sort.COUNT)
        is_open = is_worked_out or (is_priced and not call.has_known_price)
        if self.amounts and is_open and all(value.given(sentence) for value in counts):
            found |= self.amounts | sentence.listed("readback.PRICED readback.WORKED_OUT readback.TOTALS")
        return found

    @cached_property
    def asides(self) -> Places:
        """What a sentence beside the proposal may add: a courtesy, or what the action will bring about."""
        sentence, call = self.sentence, self._call
        found = sentence.listed("readback.ASIDES") | sentence.waits
        if not call.sets_price:
            found |= sentence.listed("readback.CONSEQUENCES") | self.amounts
            if means := call.describing(sentence, call.means, with_names=True):
                found |= means | sentence.listed("readback.LABELS readback.MEANS")
        return found

    @cached_property
    def doubts(self) -> Places:
        return self.sentence.doubts - self.asides - self._declined - self.prices

    @cached_property
    def firm(self) -> Places:
        """The places of its clauses that state something, with no doubt in them or in their heading."""
        heading, doubts = (
            self.sentence.heading,
            self.doubts - self.sentence.listed("readback.MILD_DOUBTS readback.NOT_YET"),
        )
        if heading and heading.doubts - heading.listed("readback.MILD_DOUBTS") & heading.clauses()[-1]:
            return set()
        return {at for clause in self.sentence.clauses() if not clause & doubts for at in clause}

    @cached_property
    def stated(self) -> Places:
        """Of those, the ones that say nothing unknown of their subject, as "Dr. Lee is away" does."""
        sentence, unknown = self.sentence, self.unexplained(PLAIN)
        predicates = {end for _, end in sentence.terms.spans("readback.PREDICATING")}
        if sentence.label & (self.values | self.descriptions) - self.nouns:
            predicates.add(len(sentence.label) + 1)
        # A script without spaces may have no word for "is".
        predicates |= {
            at for at in unknown if tokens_per_word(sentence.terms[at]) > 1 and not sentence.is_listed
        }
        return self.firm - {
            at for clause in sentence.clauses() if clause & unknown & predicates for at in clause
        }

    @property
    def repeats_its_verb(self) -> bool:
        """ "Cancel the cancellation" is no cancellation."""
        roots, verbs = self.sentence.roots, [span for span in self.verbs if span[0] not in self.values]
        said = [
            (min(chunk), roots[start:end])
            for chunk in self.sentence.chunks()
            for start, end in verbs
            if start in chunk
        ]
        return len(said) > len(set(said))

    @property
    def is_about_the_call(self) -> bool:
        return bool(self.verbs or self.nouns or self.values or self.descriptions)

    @cached_property
    def set_aside(self) -> Places:
        """The places of its clauses that rule something out, or leave it as it is."""
        heading = self.sentence.heading
        marks = self.sentence.listed("readback.DENIALS readback.STAYING") & self.doubts
        marks -= self.sentence.listed("readback.NOT_YET")
        is_kept = heading and heading.terms.has("readback.STAYING")
        return {at for clause in self.sentence.clauses() if is_kept or clause & marks for at in clause}

    def unexplained(self, lists: str) -> Places:
        """The unknown words of a sentence beside the proposal."""
        return self.unknown(lists) - self.asides

    def unknown(self, lists: str) -> Places:
        """The words that neither the call nor these lists account for."""
        return set(self.sentence.words) - self.known - self.sentence.listed(lists)

    def is_callers_name(self, chunk: Places) -> bool:
        word = self.sentence.terms[min(chunk)]
        return len(chunk) == 1 and word in self._call.callers_names

    @cached_property
    def strays(self) -> list[Figure]:
        """The figures that are no argument's."""
        own = self.values | self.sentence.glue | self.sentence.terms.places("readback.ASKING")
        own |= self.sentence.waits
        return [figure for figure in self.sentence.figures if not figure.places <= own]

    def described(self, thing: Thing) -> Places:
        if thing.id not in self._described:
            self._described[thing.id] = self._call.describing(self.sentence, self._call.fields_of(thing))
        return self._described[thing.id]

    def given(self, value: Value) -> Places:
        """Where a value is said. An id may be described, by words that fit none of its rivals."""
        if value not in self._given:
            self._given[value] = self._giving(value)
        return self._given[value]

    def _giving(self, value: Value) -> Places:
        if (said := value.given(self.sentence)) or value.thing is None:
            return said
        own = self.described(value.thing) - self.sentence.glue - self.nouns - self.verb_places - self.amounts
        if not own:
            return own
        telling = [own - self.described(rival) for rival in value.rivals]
        return own.intersection(*telling) or set().union(*telling) if all(telling) else set()

    def naming_rival(self, rival: Thing) -> Places:
        said = self.described(rival) - self.known - self.sentence.listed("readback.VAGUE")
        # What was paid for the old one is no offer of it.
        return said - self.amounts if self._call.is_change and self._call.is_held(rival) else said

    def offering(self, choice: Terms) -> Places:
        """Where it gives another choice, other than to rule it out or as what is being left."""
        left = {at for at, role in self.sentence.roles.items() if role == SOURCE}
        return self.sentence.saying(choice) - self.values - left - self.set_aside

    def keeps_roles(self, values: Sequence[Value] = ()) -> bool:
        """Whether nothing goes the wrong way: from where it should go to, or to where it is now."""
        roles, values = self.sentence.roles, values or self._call.values
        said = {value: places for value in values if (places := self.given(value))}
        governed = {value: {roles[at] for at in places if at in roles} for value, places in said.items()}
        for value, found in governed.items():
            may_be_source = value.role == SOURCE or (not value.role and (value.sort is Sort.ID or value.item))
            if (SOURCE in found and not may_be_source) or (TARGET in found and value.role == SOURCE):
                return False
        unmarked = [value for value in said if not governed[value]]
        # What follows "to" is the new one, and no other thing of the call.
        is_taken = any(TARGET in governed[value] for value in said if value.thing and not value.role)
        if is_taken and any(value.role == TARGET for value in unmarked):
            return False
        sources = [(value.sort, min(said[value])) for value in unmarked if value.role == SOURCE]
        targets = [(value.sort, min(said[value])) for value in unmarked if value.role == TARGET]
        return not any(sort is other and to < at for sort, at in sources for other, to in targets)

    def binds(self, value: Value) -> bool:
        """Whether a value stands by its own name or item, where another could be taken for it."""
        peers = [other for other in self._call.values if _may_be_swapped(value, other)]
        said = self.given(value)
        counts = [each for each in self._call.values if each.sort is Sort.COUNT and each.item == value.item]
        # One "3" isn't both the bags and the paid bags.
        if value in counts and len(said) < sum(each.raw == value.raw for each in counts):
            free = self.sentence.listed("readback.FREE")
            return bool(said) and all(naming(self.sentence, [word]) - free for word in value.name)
        if not peers or not said:
            return bool(said)
        name = set(value.name).difference(*(peer.name for peer in peers))
        mates = [other for other in self._call.values if other.item == value.item != ()]
        if mates[:1] == [value] and all(peer.item != value.item for peer in peers):
            return True
        anchors = naming(self.sentence, name) | (self.given(mates[0]) if mates[1:] else set())
        theirs = {at for peer in peers for at in self.given(peer)} - said - self.left_behind
        chunks = self.sentence.chunks() if theirs else [set(self.sentence.words)]
        return any(chunk & said and chunk & anchors and not chunk & theirs for chunk in chunks)

    def _name_of(self, value: Value) -> tuple[str, ...]:
        """What a call leaves out, or says no to, isn't part of it."""
        cents = self._call.vocabulary.words("readback.CENTS")
        return () if value.sort is Sort.NOTHING else tuple(set(key_words(value.key)) - cents)


def _may_be_swapped(value: Value, other: Value) -> bool:
    if value.sort is not other.sort or value.raw == other.raw or value.role != other.role:
        return False
    is_figure = value.sort not in (Sort.ID, Sort.TEXT, Sort.FLAG, Sort.NOTHING)
    return value.item != other.item if value.key == other.key else is_figure and value.item == other.item

"""Setting off a card's abilities, and the chance to answer an event with one."""

from evenodds.engine.choices import Legal, first, kind_of, offer
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import lowest_bit
from evenodds.games.united.cards import special_of, tell
from evenodds.games.united.effects import possible
from evenodds.games.united.events import Event
from evenodds.games.united.frames import begin, run
from evenodds.games.united.pools import take_row
from evenodds.games.united.reading import holds
from evenodds.games.united.state import (
    HERO_SIDE,
    NONE,
    SUPER_HAND,
    TEAMS,
    VILLAIN_SIDE,
    Choice,
    Task,
    UnitedRules,
    UnitedState,
    Work,
)
from evenodds.games.united.words import When
from evenodds.kit.agenda import ask, current, pop
from evenodds.kit.programs import END, Script, listens
from evenodds.kit.sets import has

# A REACT frame's `at` runs through the Villain's Super cards, the Heroes', and then the Storyline.
FIRST_IN_STORYLINE = TEAMS * SUPER_HAND


@inline
def price(rules: UnitedRules, ability: int) -> int:
    """In cards."""
    cost, cards = rules.abilities[ability].cost, 0
    while cost != END:
        cards += rules.nodes[cost].a
        cost = rules.nodes[cost].next
    return cards


@kernel
def usable(s: UnitedState, rules: UnitedRules, frame: Work, script: Script, trigger: int) -> int:
    """The first ability with this trigger that the frame's owner can choose to use, or END."""
    if listens(script, trigger):
        for index in range(script.first, script.end):
            ability = rules.abilities[index]
            if (
                ability.trigger == trigger
                and (ability.cost == END or price(rules, index) <= s.players[frame.seat].hand.count)
                and (ability.condition == END or holds(s, rules, frame, ability.condition))
                and possible(s, rules, frame, ability.effect)
            ):
                return index
    return END


@kernel
def use(s: UnitedState, rules: UnitedRules, ability: int, hero: int, place: int) -> Work:
    frame = run(s, rules, rules.abilities[ability].effect, hero, place)
    if rules.abilities[ability].cost != END:
        begin(s, Task.DISCARD, frame.seat, hero, price(rules, ability))
    return frame


@kernel
def set_off(s: UnitedState, rules: UnitedRules, script: Script, trigger: int, hero: int, place: int) -> bool:
    """Start the compulsory abilities of a Villain's card, and say whether there were any."""
    depth = s.depth
    for index in range(script.end - 1, script.first - 1, -1):
        ability = rules.abilities[index]
        if ability.trigger == trigger:
            frame = run(s, rules, ability.effect, hero, place)
            if ability.condition != END and not holds(s, rules, frame, ability.condition):
                pop(s)
    return s.depth > depth


@inline
def set_off_threat(s: UnitedState, rules: UnitedRules, at: int, trigger: int, hero: int, log: Log) -> bool:
    threat = s.places[at].threat
    if threat == NONE or not listens(rules.threats[threat].script, trigger):
        return False
    if not set_off(s, rules, rules.threats[threat].script, trigger, hero, at):
        return False
    emit(log, Event.THREAT_ACTS, NONE, threat)
    return True


@inline
def _super_slot(at: int) -> tuple[int, int]:
    return (VILLAIN_SIDE, at) if at < SUPER_HAND else (HERO_SIDE, at - SUPER_HAND)


@kernel
def _concerns(s: UnitedState, frame: Work) -> bool:
    """Some events can be answered only by the card of whoever they befall."""
    trigger = frame.target
    if frame.hero == NONE:
        return trigger != When.LAST_HEALTH or frame.villain == s.frames[frame.source].villain
    if trigger == When.KO or trigger == When.RECOVERY:
        return frame.subject == frame.hero
    return has(s.standing, frame.hero) and (trigger != When.ARRIVAL or frame.spot == frame.here)


@kernel
def _hero_may_answer(s: UnitedState, rules: UnitedRules, frame: Work, script: Script, hero: int) -> bool:
    frame.hero, frame.seat, frame.here = hero, rules.seat_of[hero], s.heroes[hero].at
    frame.villain, frame.them = s.lineup[0], 1 << s.lineup[0]
    frame.amount = usable(s, rules, frame, script, frame.target) if _concerns(s, frame) else END
    return frame.amount != END


@kernel
def _villain_may_answer(s: UnitedState, rules: UnitedRules, frame: Work, script: Script) -> bool:
    """Outside a Villain turn, the card's owner picks the Herald that plays it."""
    frame.hero, frame.seat, frame.them = NONE, rules.villain_seat, 0
    for villain in range(rules.foe_count):
        if has(1 << s.lineup[0] if s.villain_turn else s.alive, villain):
            frame.villain, frame.here = villain, s.villains[villain].at
            ability = usable(s, rules, frame, script, frame.target) if _concerns(s, frame) else END
            if ability != END and (frame.them == 0 or ability == frame.amount):
                frame.them |= 1 << villain
                frame.amount = ability
    return frame.them != 0


@kernel
def _find_answer(s: UnitedState, rules: UnitedRules, frame: Work) -> bool:
    """Move on to the next card that could answer, leaving its ability in the frame's `amount`."""
    if rules.villain_seat == NONE:
        frame.at = max(frame.at, FIRST_IN_STORYLINE)
    while frame.at < FIRST_IN_STORYLINE:
        side, slot = _super_slot(frame.at)
        card = s.super_hands[side][slot] if slot < rules.super_counts[side] else NONE
        if card != NONE and listens(rules.super_cards[card], frame.target):
            if side == VILLAIN_SIDE:
                if _villain_may_answer(s, rules, frame, rules.super_cards[card]):
                    return True
            elif _hero_may_answer(s, rules, frame, rules.super_cards[card], slot % rules.hero_count):
                return True
        frame.at += 1
    while has(s.reactions, frame.target) and frame.at < FIRST_IN_STORYLINE + s.story_length:
        played = s.storyline[frame.at - FIRST_IN_STORYLINE]
        special = special_of(rules, played)
        if special != NONE and listens(rules.specials[special].script, frame.target):
            if _hero_may_answer(s, rules, frame, rules.specials[special].script, played.hero):
                return True
        frame.at += 1
    return False


@kernel
def advance_reactions(s: UnitedState, rules: UnitedRules, frame: Work) -> None:
    trigger = frame.target
    cancellable = trigger == When.USED or When.OVERFLOW <= trigger <= When.LAST_HEALTH
    if (cancellable and s.frames[frame.source].amount == 0) or not _find_answer(s, rules, frame):
        pop(s)
    else:
        ask(s, frame.seat)


@kernel
def offer_reactions(frame: Work, legal: Legal) -> None:
    offer(legal, Choice.DONE)
    villains = frame.them
    while villains:
        offer(legal, Choice.PICK, lowest_bit(villains))
        villains &= villains - 1


@kernel
def react(s: UnitedState, rules: UnitedRules, choice: int, log: Log) -> None:
    frame: Work = current(s)
    at, villain = frame.at, first(choice)
    frame.at += 1
    if kind_of(choice) == Choice.DONE:
        return
    if at < FIRST_IN_STORYLINE:
        side, slot = _super_slot(at)
        emit(log, Event.SUPER_CARD, frame.seat, s.super_hands[side][slot])
        take_row(s.unspent_super_cards[side], s.super_hands[side][slot])
        s.super_hands[side][slot] = NONE
    else:
        special = special_of(rules, s.storyline[at - FIRST_IN_STORYLINE])
        tell(s, rules, log, Event.SPECIAL, frame.hero, special)
    program = use(s, rules, frame.amount, frame.hero, s.villains[villain].at)
    program.seat, program.villain = frame.seat, villain
    program.subject, program.spot, program.source = frame.subject, frame.spot, frame.source
    if frame.target == When.OVERFLOW or frame.target == When.DAMAGE:
        program.amount = s.frames[frame.source].amount

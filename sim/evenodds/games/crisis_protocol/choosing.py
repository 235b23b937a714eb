"""The choices inside an effect: of characters, of Power to spend and of dice to change."""

from evenodds.engine.choices import Legal, first, kind_of, offer
from evenodds.engine.compiling import kernel
from evenodds.engine.events import Log
from evenodds.engine.primitives import count_bits, lowest_bit
from evenodds.games.crisis_protocol.components import NONE, CrisisRules, Kind
from evenodds.games.crisis_protocol.prospects import candidates
from evenodds.games.crisis_protocol.reading import own_pool
from evenodds.games.crisis_protocol.scene import Role, card_of, cast, role, run
from evenodds.games.crisis_protocol.state import (
    FACES,
    Battle,
    Choice,
    Step,
    has_trait,
    stands,
)
from evenodds.games.crisis_protocol.triggers import fire
from evenodds.games.crisis_protocol.vitals import lose_power
from evenodds.games.crisis_protocol.words import Face, Trait, Trigger
from evenodds.kit.agenda import ask, pop
from evenodds.kit.programs import END


@kernel
def still_to_choose(s: Battle, rules: CrisisRules, frame: Step) -> int:
    return candidates(s, rules, frame.scene, rules.nodes[frame.node]) & ~frame.set


@kernel
def pick(s: Battle, rules: CrisisRules, frame: Step, piece: int) -> None:
    frame.set |= 1 << piece
    frame.amount -= 1
    run(s, cast(frame.scene, Role.IT, piece), rules.nodes[frame.node].b)


@kernel
def advance_choose(s: Battle, rules: CrisisRules, frame: Step) -> None:
    left = still_to_choose(s, rules, frame) if frame.amount > 0 else 0
    if left == 0:
        pop(s)
    elif count_bits(left) == 1 and rules.nodes[frame.node].c == END:
        pick(s, rules, frame, lowest_bit(left))
    else:
        ask(s, frame.seat)


@kernel
def advance_each(s: Battle, rules: CrisisRules, frame: Step) -> None:
    """In a crisis, each character in turn is also self."""
    if frame.set == 0:
        pop(s)
        return
    piece = lowest_bit(frame.set & s.sides[s.priority].pieces or frame.set)
    frame.set &= ~(1 << piece)
    scene = cast(frame.scene, Role.IT, piece)
    if role(scene, Role.SELF) == NONE:
        scene = cast(cast(scene, Role.SELF, piece), Role.SEAT, s.pieces[piece].seat)
    if stands(s, piece):
        run(s, scene, rules.nodes[frame.node].b)


@kernel
def advance_each_controlled(s: Battle, rules: CrisisRules, frame: Step) -> None:
    token = frame.at
    frame.at += 1
    if token == s.token_count:
        pop(s)
    elif s.tokens[token].controller != NONE:
        scene = cast(cast(frame.scene, Role.TOKEN, token), Role.SEAT, s.tokens[token].controller)
        run(s, scene, rules.nodes[frame.node].b)


@kernel
def _pays_for_tactic(s: Battle, rules: CrisisRules, frame: Step) -> bool:
    own = s.pieces[frame.piece].seat == role(frame.scene, Role.SEAT)
    return own and rules.cards[card_of(frame.scene)].kind == Kind.TACTIC


@kernel
def _spending_surcharge(s: Battle, rules: CrisisRules, frame: Step) -> int:
    """The two who played the card have paid theirs already, unless it is one that nobody plays."""
    played = frame.piece in (role(frame.scene, Role.SELF), role(frame.scene, Role.PARTNER))
    played &= not rules.prices[rules.cards[card_of(frame.scene)].script.first].by_nobody
    due = _pays_for_tactic(s, rules, frame) and not played
    return int(due and has_trait(s, rules, frame.piece, Trait.TACTIC_SURCHARGE))


@kernel
def offer_spending(s: Battle, rules: CrisisRules, frame: Step, legal: Legal) -> None:
    low, high = rules.nodes[frame.node].c, rules.nodes[frame.node].d
    spare = s.pieces[frame.piece].power - _spending_surcharge(s, rules, frame)
    for paid in range(max(low, 0), min(max(low, high), spare) + 1):
        offer(legal, Choice.SPEND, paid)
    offer(legal, Choice.DONE)


@kernel
def answer_spending(s: Battle, rules: CrisisRules, frame: Step, choice: int, log: Log) -> None:
    scene, piece, node = frame.scene, frame.piece, rules.nodes[frame.node]
    for_tactic, due = _pays_for_tactic(s, rules, frame), first(choice) + _spending_surcharge(s, rules, frame)
    pop(s)
    if kind_of(choice) == Choice.DONE:
        run(s, scene, node.e)
        return
    run(s, cast(scene, Role.PAID, first(choice)), node.b)
    if for_tactic:
        fire(s, Trigger.PAID_TACTIC, piece)
    lose_power(s, piece, due, log)


@kernel
def offer_die_changes(s: Battle, frame: Step, legal: Legal) -> None:
    for old in range(Face.FAIL):
        for new in range(FACES if own_pool(s, frame.scene).faces[old] else 0):
            if new != old:
                offer(legal, Choice.CHANGE_DIE, old, new)
    offer(legal, Choice.DONE)

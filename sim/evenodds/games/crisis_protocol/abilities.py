"""Using superpowers and tactics: who may, and what it costs."""

from evenodds.engine.choices import Legal, first, offer, second, third
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import lowest_bit
from evenodds.games.crisis_protocol.components import NONE, CrisisRules, Kind
from evenodds.games.crisis_protocol.narration import Event, tell, tell_use
from evenodds.games.crisis_protocol.prospects import any_possible, possible
from evenodds.games.crisis_protocol.reading import fits_filters, holds, is_marked, matching
from evenodds.games.crisis_protocol.scene import EMPTY, Role, card_of, cast, role, run_ability
from evenodds.games.crisis_protocol.state import (
    DEFENCE,
    MAX_PIECES,
    Battle,
    Choice,
    Listener,
    Step,
    alone,
    has_trait,
    shows_card,
    stands,
    suffers_from,
    team,
)
from evenodds.games.crisis_protocol.triggers import fire, mark
from evenodds.games.crisis_protocol.vitals import funds, spend
from evenodds.games.crisis_protocol.words import Condition, Trait, Trigger, Until
from evenodds.kit.agenda import ask, pop
from evenodds.kit.programs import END
from evenodds.kit.sets import has

COUNT_BITS = 16


@inline
def is_tactic(rules: CrisisRules, listener: Listener) -> bool:
    """A card still to be played, rather than an effect that one has left behind."""
    return not listener.granted and rules.cards[card_of(listener.scene)].kind == Kind.TACTIC


@inline
def staged(s: Battle, rules: CrisisRules, listener: Listener, event: int, user: int) -> int:
    """The scene in which a listener answers an event. A crisis takes the actor's part."""
    scene, actor = listener.scene, role(event, Role.ACTOR)
    scene = cast(cast(scene, Role.ACTOR, actor), Role.BLAME, role(event, Role.BLAME))
    if not listener.granted:
        scene = cast(scene, Role.IT, role(event, Role.IT))
    if role(scene, Role.SEAT) == NONE and actor != NONE:
        return cast(cast(scene, Role.SELF, actor), Role.SEAT, s.pieces[actor].seat)
    return cast(scene, Role.SELF, user)


@inline
def _surcharge(s: Battle, rules: CrisisRules, listener: Listener, payer: int) -> int:
    """What a tactic leaves behind for the whole game is a superpower."""
    kind = rules.cards[card_of(listener.scene)].kind
    if kind == Kind.SUPERPOWER or (listener.granted and listener.until == Until.GAME):
        return int(suffers_from(s, payer, Condition.ROOT))
    paid = kind == Kind.TACTIC and not rules.prices[listener.ability].by_nobody
    return int(paid and has_trait(s, rules, payer, Trait.TACTIC_SURCHARGE))


@inline
def _spare(s: Battle, rules: CrisisRules, listener: Listener, payer: int) -> int:
    """The Power that a payer has for an ability."""
    if not stands(s, payer):
        return NONE
    superpower = rules.cards[card_of(listener.scene)].kind == Kind.SUPERPOWER
    return (funds(s, rules, payer) if superpower else s.pieces[payer].power) - _surcharge(
        s, rules, listener, payer
    )


@inline
def _payer(rules: CrisisRules, listener: Listener, scene: int) -> int:
    return role(scene, Role.ACTOR if rules.prices[listener.ability].actor_pays else Role.SELF)


@inline
def _limited(rules: CrisisRules, listener: Listener, scene: int) -> int:
    return role(scene, Role.ACTOR if rules.prices[listener.ability].once_each else Role.SELF)


@inline
def _applies(s: Battle, rules: CrisisRules, listener: Listener, scene: int) -> bool:
    """Whether the event concerns this ability, and its limits and condition allow it."""
    ability, price = rules.abilities[listener.ability], rules.prices[listener.ability]
    actor, me, about = role(scene, Role.ACTOR), role(scene, Role.SELF), rules.nodes[ability.when].a
    if actor != NONE and not (actor == me if about == END else fits_filters(s, rules, scene, about, actor)):
        return False
    if (
        price.optional
        and me != NONE
        and _spare(s, rules, listener, _payer(rules, listener, scene)) < price.low
    ):
        return False
    if price.action and (me != s.active or s.actions == 0 or suffers_from(s, me, Condition.STAGGER)):
        return False
    if (price.once or price.once_each) and is_marked(s, listener.ability, _limited(rules, listener, scene)):
        return False
    return holds(s, rules, scene, ability.condition)


@inline
def _users(s: Battle, rules: CrisisRules, listener: Listener) -> int:
    """The pieces that might use a listener. A leadership works while its leader is dazed."""
    seat, holder = role(listener.scene, Role.SEAT), role(listener.scene, Role.SELF)
    card = rules.cards[card_of(listener.scene)]
    if listener.granted:
        return 1 << holder if listener.until != Until.GAME or stands(s, holder) else 0
    if card.kind == Kind.TACTIC:
        if has(s.sides[seat].played, card.number):
            return 0
        users = team(s, seat) & ~s.grunts
        if rules.prices[listener.ability].by_active:
            return users & alone(s.active)
        return users & -users if rules.prices[listener.ability].by_nobody else users
    present = has(s.on_table, holder) if card.kind == Kind.LEADERSHIP else stands(s, holder)
    return 1 << holder if present and shows_card(s.pieces[holder], card) else 0


@kernel
def used_scene(s: Battle, rules: CrisisRules, event: int, choice: int) -> int:
    """The scene of a USE choice."""
    listener, user, partner = (
        s.listeners[first(choice)],
        second(choice) % MAX_PIECES,
        second(choice) // MAX_PIECES,
    )
    scene, price = staged(s, rules, listener, event, user), rules.prices[listener.ability]
    if price.partner != END:
        scene = cast(scene, Role.PARTNER, partner)
    return scene if listener.granted else cast(scene, Role.PAID, third(choice))


@kernel
def _ways(s: Battle, rules: CrisisRules, listener: Listener, event: int, user: int) -> tuple[int, int]:
    """The partners with whom a piece can use a listener (itself, if it needs none), and the most it can pay."""
    price, each = rules.prices[listener.ability], s.pieces[user]
    if each.power < price.low and not (price.actor_pays or each.borrows_within):
        return 0, 0
    scene = staged(s, rules, listener, event, user)
    if not _applies(s, rules, listener, scene):
        return 0, 0
    most = price.high
    if most > price.low:
        most = min(most, _spare(s, rules, listener, _payer(rules, listener, scene)))
    scene, effect = (
        scene if listener.granted else cast(scene, Role.PAID, most),
        rules.abilities[listener.ability].effect,
    )
    if price.partner == END:
        return int(possible(s, rules, scene, effect)) << user, most
    partners = rest = matching(s, rules, scene, price.partner) & ~(1 << user)
    while rest:
        partner = lowest_bit(rest)
        rest &= rest - 1
        pays = _spare(s, rules, listener, partner) >= price.low
        if not pays or not possible(s, rules, cast(scene, Role.PARTNER, partner), effect):
            partners &= ~(1 << partner)
    return partners, most


@kernel
def _offer_uses(s: Battle, rules: CrisisRules, index: int, event: int, legal: Legal) -> None:
    listener = s.listeners[index]
    users = _users(s, rules, listener)
    while users:
        user = lowest_bit(users)
        users &= users - 1
        partners, most = _ways(s, rules, listener, event, user)
        while partners:
            for paid in range(rules.prices[listener.ability].low, most + 1):
                offer(legal, Choice.USE, index, user + MAX_PIECES * lowest_bit(partners), paid)
            partners &= partners - 1


@kernel
def offer_active_abilities(s: Battle, rules: CrisisRules, seat: int, legal: Legal) -> None:
    """The seat's active tactics, and the active superpowers of the piece that is activating."""
    index = s.first_listener[Trigger.USE]
    while index != END:
        listener = s.listeners[index]
        holder = role(listener.scene, Role.SELF)
        if listener.ability != END and role(listener.scene, Role.SEAT) == seat and holder in (NONE, s.active):
            _offer_uses(s, rules, index, EMPTY, legal)
        index = listener.next


@kernel
def offer_reactions(s: Battle, rules: CrisisRules, frame: Step, legal: Legal) -> None:
    _offer_uses(s, rules, frame.amount, frame.scene, legal)
    offer(legal, Choice.DONE)


@kernel
def _take_effect(s: Battle, rules: CrisisRules, listener: Listener, scene: int, log: Log) -> None:
    price, card, me = rules.prices[listener.ability], card_of(scene), role(scene, Role.SELF)
    if price.once or price.once_each:
        mark(s, listener.ability, _limited(rules, listener, scene), False)
    if not listener.granted:
        tell_use(rules, log, role(scene, Role.SEAT), card)
    if price.by_nobody and is_tactic(rules, listener):
        emit(log, Event.PLAYS, role(scene, Role.SEAT), card)
    elif me != NONE and rules.cards[card].kind != Kind.CRISIS and (price.optional or not listener.granted):
        tell(s, log, Event.USES, me, card)
    run_ability(s, scene, rules.abilities[listener.ability].effect)
    if listener.until == Until.USED:
        listener.ability = END


@kernel
def use(s: Battle, rules: CrisisRules, event: int, choice: int, log: Log) -> None:
    """Pay for an ability and start its effects. What the payment sets off resolves first."""
    listener, scene, paid = s.listeners[first(choice)], used_scene(s, rules, event, choice), third(choice)
    price, card = rules.prices[listener.ability], rules.cards[card_of(scene)]
    payer = _payer(rules, listener, scene)
    due = paid + _surcharge(s, rules, listener, payer)
    _take_effect(s, rules, listener, scene, log)
    s.actions -= int(price.action)
    if is_tactic(rules, listener):
        s.sides[role(scene, Role.SEAT)].played |= 1 << card.number
    if due > 0 and card.kind in (Kind.SUPERPOWER, Kind.TACTIC):
        fire(s, Trigger.PAID_TACTIC if is_tactic(rules, listener) else Trigger.PAID_SUPERPOWER, payer)
    spend(s, rules, payer, due, log)
    if price.partner != END:
        partner = role(scene, Role.PARTNER)
        spend(s, rules, partner, price.low + _surcharge(s, rules, listener, partner), log)


@kernel
def advance_trigger(s: Battle, rules: CrisisRules, frame: Step, log: Log) -> None:
    """Go through the listeners until one takes effect or its owner must decide."""
    actor = frame.piece
    if not frame.flag:  # what the listeners count is not what the interrupted ability counted
        frame.flag, frame.set = True, s.that_many | s.successes << COUNT_BITS
    moved_on = frame.node == Trigger.TARGETED and s.clashes[s.clash].pools[DEFENCE].piece != actor
    while frame.at != END and not moved_on:
        index, listener = frame.at, s.listeners[frame.at]
        frame.at = listener.next
        holder, seat = role(listener.scene, Role.SELF), role(listener.scene, Role.SEAT)
        if listener.ability == END:
            continue
        ability = rules.abilities[listener.ability]
        about_others = rules.nodes[ability.when].a != END
        if actor != NONE and holder != NONE and holder != actor and not about_others:
            continue
        users = _users(s, rules, listener) if seat != NONE else 1
        if users == 0:
            continue
        if rules.prices[listener.ability].optional and seat != NONE:
            while users and _ways(s, rules, listener, frame.scene, lowest_bit(users))[0] == 0:
                users &= users - 1
            if users:
                frame.amount = index
                ask(s, seat)
                return
        else:
            scene = staged(s, rules, listener, frame.scene, holder)
            if _applies(s, rules, listener, scene) and any_possible(s, rules, scene, ability.effect, END):
                _take_effect(s, rules, listener, scene, log)
                return
    s.that_many, s.successes = frame.set & (1 << COUNT_BITS) - 1, frame.set >> COUNT_BITS
    pop(s)

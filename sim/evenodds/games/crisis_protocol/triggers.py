"""The abilities in play: adding them, letting them run out, and telling them what has happened."""

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import clear, copy
from evenodds.games.crisis_protocol.components import NONE, CrisisRules
from evenodds.games.crisis_protocol.scene import EMPTY, Role, begin, cast, role, scene_of
from evenodds.games.crisis_protocol.state import MAX_LISTENERS, MAX_MARKS, Battle, Task
from evenodds.games.crisis_protocol.words import Until
from evenodds.kit.limits import outgrow
from evenodds.kit.programs import END
from evenodds.kit.sets import has

ANYONE = -2  # in place of a holder


@kernel
def _link(s: Battle, rules: CrisisRules, index: int) -> None:
    """Put a listener last among those of its trigger."""
    trigger = rules.abilities[s.listeners[index].ability].trigger
    s.listening |= 1 << trigger
    s.listeners[index].next, last = END, s.first_listener[trigger]
    if last == END:
        s.first_listener[trigger] = index
        return
    while s.listeners[last].next != END:
        last = s.listeners[last].next
    s.listeners[last].next = index


@kernel
def listen(s: Battle, rules: CrisisRules, ability: int, scene: int, granted: bool, until: int) -> None:
    if s.listener_count + 1 == MAX_LISTENERS:
        outgrow(s)
        return
    s.listener_count += 1
    if not granted and s.printed == s.listener_count - 1:
        s.printed += 1
    listener = s.listeners[s.listener_count]
    listener.ability, listener.scene, listener.granted = ability, scene, granted
    listener.until, listener.clash = until, s.clash
    _link(s, rules, s.listener_count)


@kernel
def bring_into_play(s: Battle, rules: CrisisRules, card: int, seat: int, holder: int) -> None:
    if rules.cards[card].enabled:
        script = rules.cards[card].script
        for ability in range(script.first, script.end):
            listen(s, rules, ability, scene_of(card, seat, holder), False, Until.GAME)


@kernel
def keeps(s: Battle, ability: int, holder: int) -> bool:
    found = False
    for index in range(s.printed + 1, s.listener_count + 1):
        listener = s.listeners[index]
        found |= listener.ability == ability and role(listener.scene, Role.SELF) == holder
    return found


@kernel
def expire(s: Battle, durations: int, holder: int) -> None:
    """End the lasting effects of these durations. Those of an attack end with their own attack."""
    for index in range(s.printed + 1, s.listener_count + 1):
        listener = s.listeners[index]
        if (
            has(durations, listener.until)
            and holder in (ANYONE, role(listener.scene, Role.SELF))
            and (listener.until != Until.ATTACK or listener.clash >= s.clash)
        ):
            listener.ability = END


@kernel
def order_listeners(s: Battle, rules: CrisisRules) -> None:
    """Between rounds: forget what has run out, and put the priority player first and the crises last."""
    kept = 0
    for index in range(1, s.listener_count + 1):
        if s.listeners[index].ability != END:
            kept += 1
            copy(s.listeners[kept], s.listeners[index])
    s.listener_count, s.listening = kept, 0
    clear(s.first_listener)
    for seat in (s.priority, 1 - s.priority, NONE):
        for index in range(1, kept + 1):
            if role(s.listeners[index].scene, Role.SEAT) == seat:
                _link(s, rules, index)


@kernel
def announce(s: Battle, trigger: int, actor: int, other: int, blame: int) -> None:
    frame = begin(
        s,
        Task.TRIGGER,
        0,
        cast(cast(cast(EMPTY, Role.ACTOR, actor), Role.IT, other), Role.BLAME, blame),
        actor,
    )
    frame.node, frame.at = trigger, s.first_listener[trigger]


@inline
def fire(s: Battle, trigger: int, actor: int) -> None:
    if has(s.listening, trigger):
        announce(s, trigger, actor, NONE, NONE)


@kernel
def mark(s: Battle, key: int, piece: int, whole_round: bool) -> None:
    if s.mark_count == MAX_MARKS:
        outgrow(s)
        return
    entry = s.marks[s.mark_count]
    entry.key, entry.piece, entry.whole_round = key, piece, whole_round
    s.mark_count += 1


@kernel
def new_turn(s: Battle) -> None:
    """Forget what lasts for a turn."""
    kept = 0
    for index in range(s.mark_count):
        if s.marks[index].whole_round:
            copy(s.marks[kept], s.marks[index])
            kept += 1
    s.mark_count = kept
    expire(s, 1 << Until.TURN | 1 << Until.ATTACK | 1 << Until.COLLISION, ANYONE)

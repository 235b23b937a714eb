"""The words in which cards are written."""

from collections.abc import Iterable
from enum import IntEnum

from evenodds.games.champions.terms import (
    ANY_CARD,
    CHARACTER,
    ENEMY,
    FRIEND,
    IDENTITY,
    SCHEME,
    Condition,
    Do,
    Ending,
    Filter,
    Icon,
    Keyword,
    Kind,
    Label,
    Mark,
    Measure,
    Mode,
    Period,
    Place,
    Quantity,
    Stat,
    Target,
    Test,
    Trigger,
    Zone,
)
from evenodds.kit.limits import MOST
from evenodds.kit.vocabulary import Need, Vocabulary

ANY_ICON = -1
TOP_DISCARD = -1
OWN_PLAYER = 1  # an activation against the player whom the minion is engaged with


def word(member: IntEnum) -> str:
    return member.name.lower().replace("_", "-")


def words(members: Iterable[IntEnum]) -> dict[str, int]:
    return {word(each): int(each) for each in members}


_KINDS = words(Kind) | {
    "card": ANY_CARD,
    "player": IDENTITY,
    "friendly-character": FRIEND,
    "enemy": ENEMY,
    "character": CHARACTER,
    "scheme": SCHEME,
    "upgrade-or-support": Kind.UPGRADE | Kind.SUPPORT,
    "minion-or-side-scheme": Kind.MINION | Kind.SIDE_SCHEME,
}
_PLURALS = {name + "s": kind for name, kind in _KINDS.items() if not name.endswith("y")}
_PLURALS |= {name[:-1] + "ies": kind for name, kind in _KINDS.items() if name.endswith("y")}

_OWN = {
    Trigger.CONSTANT: "constant",
    Trigger.SETUP: "setup",
    Trigger.SPECIAL: "special",
    Trigger.WHEN_PLAYED: "when played",
    Trigger.WHEN_DRAWN: "when drawn",
    Trigger.WHEN_REVEALED: "when revealed",
    Trigger.WHEN_DEFEATED: "when defeated",
    Trigger.WHEN_FAILED: "when failed",
    Trigger.BOOST: "boost",
    Trigger.MISSION_RESPONSE: "mission response",
}
# Slot `a` is who acts, and `b` what is acted on.
_TIMED = {
    Trigger.ACTION: ["action"],
    Trigger.RESOURCE: ["resource"],
    Trigger.WOULD_ATTACK: ["when {a=target} would attack"],
    Trigger.WOULD_SCHEME: ["when {a=target} would scheme"],
    Trigger.ATTACKS: ["when {a=target} attack/attacks [{b=target}]"],
    Trigger.SCHEMES: ["when {a=target} schemes"],
    Trigger.ATTACKED: ["after {a=target} attack/attacks [{b=target}]"],
    Trigger.SCHEMED: ["after {a=target} schemes"],
    Trigger.ACTIVATED: ["after {a=target} activates"],
    Trigger.THWARTED: ["after {a=target} thwart/thwarts [{b=target}]"],
    Trigger.DEFENDED: ["after {b=target} defend/defends"],
    Trigger.RECOVERED: ["after {a=target} recover/recovers"],
    Trigger.WOULD_TAKE: ["when {b=target} would take damage [from {a=target}]"],
    Trigger.TOOK: ["after {b=target} take/takes damage"],
    Trigger.WOULD_FALL: ["when {b=target} would be defeated"],
    Trigger.FALLS: ["when {b=target} is defeated"],
    Trigger.FELL: ["after {b=target} is defeated", "after {a=target} defeat/defeats {b=target}"],
    Trigger.WOULD_PLACE: ["when threat would be placed"],
    Trigger.PLACED: ["after threat is placed on {b=target}"],
    Trigger.COMPLETED: ["when {b=target} is completed"],
    Trigger.COUNTED: ["after a counter is placed on {b=target}"],
    Trigger.ENTERED: ["after {b=target} enters play"],
    Trigger.PLAYED: ["after {a=target} play/plays {b=target}"],
    Trigger.REVEALING: ["when {b=target} is revealed"],
    Trigger.CHANGES: ["when {a=target} change/changes form"],
    Trigger.CHANGED: ["after {a=target} change/changes form"],
    Trigger.USED: ["after {a=target} use/uses an identity ability"],
    Trigger.TURN_BEGAN: ["after {a=target} begin/begins a turn"],
    Trigger.VILLAIN_PHASE: ["after the villain phase begins"],
    Trigger.STEP_ONE: ["after step one"],
    Trigger.ROUND_ENDS: ["at the end of the round"],
}

_CARDS = "{a=filter*} {d=kind} {e=filter*}"
_WHERE = "[in/at/among {c=place}]"
_ACTIVATION = "[with {d=boosts} boost card]"

_COSTS: dict[Do, str | list[str]] = {
    Do.HEAL: "heal {b=amount} damage from {a=target}",
    Do.READY: "ready {a=target}",
    Do.EXHAUST: "exhaust {a=target}",
    Do.SPEND_COUNTERS: "remove {b=amount} counter/counters from {a=target}",
    Do.DISCARD: "discard {a=target}",
    Do.MILL: "discard the top {b=amount} card/cards",
    Do.SPECIAL: "resolve the special of {a=target}",
}

_EFFECTS: dict[Do, str | list[str]] = {
    Do.DAMAGE: ["deal {b=amount} damage to {a=target}", "take {b=amount} damage"],
    Do.ATTACK: "attack {a=target} for {b=amount} [with {c=attack-keyword}]",
    Do.THWART: "thwart {a=target} for {b=amount}",
    Do.REMOVE_THREAT: "remove {b=amount} threat from {a=target}",
    Do.PLACE_THREAT: "place {b=amount} threat on {a=target}",
    Do.STATUS: "{c=status-verb} {a=target}",
    Do.ADD_COUNTERS: "place {b=amount} counter/counters on {a=target}",
    Do.MODIFY: "{a=target} get/gets {b=amount} {c=stat} [until {d=until}]",
    Do.GRANT: "{a=target} gain/gains {c=keyword} [until {d=until}]",
    Do.GRANT_TRAIT: "{a=target} gain/gains the {c=trait} trait [until {d=until}]",
    Do.DRAW: ["draw {b=amount}", "{a=target} draws {b=amount}"],
    Do.LOOK: "look at the top {b=amount} cards",
    Do.INDIRECT: "deal {b=amount} indirect damage to {a=target}",
    Do.DEAL_ENCOUNTER: "deal {a=target} an encounter card",
    Do.DISCOUNT: "the next card of {a=target} costs {b=amount} less",
    Do.GIVE: ["give self to {a=target}", "engage {a=target}"],
    Do.TO_HAND: "take {a=target} into hand",
    Do.TO_TOP: "put {a=target} on top of the deck",
    Do.SWAP: "swap {a=target} with the top card",
    Do.SHUFFLE_IN: "shuffle {a=target} into its deck",
    Do.REMOVE: "remove {a=target} from the game",
    Do.PUT_INTO_PLAY: "put {a=target} into play",
    Do.HIRE: "buy {a=target} into play",
    Do.REVEAL: "reveal {a=target}",
    Do.DEAL: "deal yourself {a=target} facedown",
    Do.TUCK: "tuck {a=target} under {c=target}",
    Do.TO_MISSION: "add {a=target} to the mission",
    Do.ATTACH: "attach to {a=target}",
    Do.ACTIVATE: [
        f"{{a=target}} activates {_ACTIVATION}",
        f"{{a=target}} activates against its player {{e={OWN_PLAYER}}}",
        f"{{a=target}} attacks you {{c={Mark.ATTACKING}}} {_ACTIVATION}",
        f"{{a=target}} schemes {{c={Mark.SCHEMING}}}",
    ],
    Do.FLIP: ["flip {a=target}", "change form"],
    Do.TRANSFORM: "change {a=target} to {c=trait} form",
    Do.MAKE_ACTIVE: "move the active counter to {a=target}",
    Do.DEFEND: "{a=target} defends",
    Do.SCHEME_ONTO: "scheme onto {a=target}",
    Do.FOR: "for {a=target} {c=block}",
    Do.CHOOSE: "choose {a=target}",
    Do.SURGE: "surge",
    Do.CANCEL: [f"cancel it {{c={Mark.CANCELLED}}}", f"cancel its when-revealed {{c={Mark.MUTED}}}"],
    Do.PREVENT: "prevent {b=amount}",
    Do.CAP: "take at most {b=amount} from this attack",
    Do.STRENGTHEN: "this attack/activation gets {b=amount}",
    Do.ATTACK_GAINS: "this attack gains {c=attack-keyword}",
    Do.EXTRA_BOOST: "add a boost card",
    Do.AFTERWARDS: "after this activation {c=block}",
    Do.LABEL: "as a/an {c=label}",
    Do.GENERATE: ["generate {c=icon}", f"generate the icons of the top discard {{c={TOP_DISCARD}}}"],
    Do.DIG: "discard encounter cards until {c=target}",
    Do.MILL_ENCOUNTER: "discard {b=amount} encounter card/cards",
    Do.REVEAL_TOP: "reveal the top encounter card",
    Do.ACCELERATE: "add an acceleration token",
    Do.NEXT_VILLAIN: "move the active counter on",
    Do.NEXT_STAGE: "advance the villain",
    Do.END_GAME: [f"win {{c={Ending.VILLAIN_DEFEATED}}}", f"lose {{c={Ending.MISSION_FAILED}}}"],
    Do.CREATE: "add a copy of {c=card} to {d=pile}",
    Do.ATTEMPT: "make a mission attempt",
    Do.MISSION_DISCOUNT: "the next ally at the mission costs {b=amount} less",
}

_TERMS: dict[str, dict[IntEnum, str | list[str]]] = {
    "target": {
        Target.YOU: "you",
        Target.SELF: "self",
        Target.HOST: "host",
        Target.IT: "it",
        Target.ATTACKER: "the attacker/revealer",
        Target.VILLAIN: "the villain",
        Target.MAIN_SCHEME: "the main scheme",
        Target.MISSION: "the mission",
        Target.FIRST_PLAYER: "the first player",
        Target.TOP_CARD: "the top card",
        Target.ONE: f"a/an {_CARDS} {_WHERE} [with {{b=measure}}]",
        Target.EACH: [f"each {_CARDS} {_WHERE}", f"them {{d={ANY_CARD}}} {{c={Place.HANDLED}}}"],
        Target.RANDOM: f"a random {_CARDS} {_WHERE}",
        Target.FIRST: f"any {_CARDS} {_WHERE}",
        Target.UP_TO: f"up to {{b=number}} {_CARDS} {_WHERE}",
        Target.EVERY: f"every {_CARDS} {_WHERE}",
        Target.NAMED: "{a=card}",
    },
    "filter": {
        Filter.NAMED: "named {card}",
        Filter.NOT_NAMED: "except {card}",
        Filter.WITHOUT_TRAIT: "without {trait}",
        Filter.YOURS: ["you control", "engaged with you"],
        Filter.OWNED: "you own",
        Filter.OTHER: "other",
        Filter.NOT_SELF: "besides self",
        Filter.ICON: "showing {icon} [{b=wild}]",
        Filter.KEYWORD: "having {keyword}",
        Filter.STATUS: "{status}",
        Filter.EXHAUSTED: "exhausted",
        Filter.DAMAGED: "damaged",
        Filter.STANDING: "standing",
        Filter.SIGNATURE: "signature",
        Filter.YOUR_NEMESIS: "of your nemesis set",
        Filter.THIS_SET: "of this set",
        Filter.ITS_SET: "of its set",
        Filter.ON_IT: "on it",
        Filter.CARRYING: "carrying {card}",
        Filter.IN_DECK: "undrawn",
        Filter.NEW_NAME: "different",
        Filter.FOR_ALLY: "for allies",
        Filter.KINDRED: "sharing a trait",
        Filter.EITHER_TRAIT: "{trait} or {trait}",
        Filter.TRAIT: "{trait}",
    },
    "amount": {
        Quantity.NUMBER: [
            "{c=number} [per player {d=1}]",
            f"all {{c={MOST}}}",
            "[{b=number} times] {a=quantity} [plus {c=number}] [per player {d=1}] "
            "[to a maximum of {e=number}]",
        ],
    },
    "quantity": {
        Quantity.COUNT: "the count of {a=target}",
        Quantity.TOKENS: "the threat/damage on {a=target}",
        Quantity.COUNTERS: "the counters on {a=target}",
        Quantity.STAT: "the {b=stat} of {a=target}",
        Quantity.PRINTED_HP: "the printed hp of {a=target}",
        Quantity.HP_LEFT: "the remaining hp of {a=target}",
        Quantity.ICONS: [f"the icons on {{a=target}} {{b={ANY_ICON}}}", "the {b=icon} icons on {a=target}"],
        Quantity.ICON_TYPES: "the icon types on {a=target}",
        Quantity.BOOST_ICONS: "the boost icons on {a=target}",
        Quantity.THAT_MUCH: "that much/many",
        Quantity.SPENT: "the resources spent",
        Quantity.HAND_SHORT: "up to your printed hand size",
    },
}

_WINDOWS = [each for each in Trigger if each >= Trigger.WOULD_ATTACK]
# A Special answers whatever its caller does, which cannot be told beforehand.
_BEFORE_ATTACK = [Trigger.WOULD_ATTACK, Trigger.ATTACKS, Trigger.BOOST, Trigger.SPECIAL]
_BEFORE_HARM = [
    *_BEFORE_ATTACK,
    Trigger.WOULD_SCHEME,
    Trigger.SCHEMES,
    Trigger.WOULD_TAKE,
    Trigger.WOULD_PLACE,
]
_NEEDS = [
    Need(
        [Quantity.THAT_MUCH],
        "'that much' needs a trigger with an amount: damage or threat that would land or has, counters placed, "
        "or a finished attack, scheme, thwart or recovery.",
        after=[
            *(Trigger.WOULD_TAKE, Trigger.TOOK, Trigger.WOULD_PLACE, Trigger.PLACED, Trigger.COUNTED),
            *(Trigger.ATTACKED, Trigger.DEFENDED, Trigger.SCHEMED, Trigger.ACTIVATED),
            *(Trigger.THWARTED, Trigger.RECOVERED),
        ],
        inside=[Do.AFTERWARDS],
    ),
    Need([Quantity.SPENT], "'the resources spent' needs the cost 'spend'.", after=[Do.SPEND]),
    Need(
        [Target.ATTACKER, Test.MARKED],
        "the attacker, and outcomes such as 'defeated', need a trigger that answers something.",
        after=[*_WINDOWS, Trigger.WHEN_REVEALED, Trigger.WHEN_DEFEATED, Trigger.BOOST, Trigger.SPECIAL],
        inside=[Do.AFTERWARDS],
    ),
    Need(
        [Do.SURGE],
        "'surge' needs a card that is being revealed.",
        after=[Trigger.WHEN_REVEALED, Trigger.REVEALING, Trigger.SPECIAL],
        lost_inside=[Do.AFTERWARDS],
    ),
    Need(
        [Do.CANCEL],
        "'cancel' needs an interrupt of an attack, a scheme, damage, threat, a defeat or a reveal.",
        after=[*_BEFORE_HARM, Trigger.WOULD_FALL, Trigger.COMPLETED, Trigger.REVEALING],
        lost_inside=[Do.AFTERWARDS],
    ),
    Need(
        [Do.PREVENT, Do.STRENGTHEN, Do.ATTACK_GAINS],
        "'prevent' and 'this attack' need a boost, or an interrupt of an attack, a scheme, damage or threat.",
        after=_BEFORE_HARM,
        lost_inside=[Do.AFTERWARDS],
    ),
    Need(
        [Do.CAP],
        "'take at most' needs a boost, or an interrupt of an attack.",
        after=_BEFORE_ATTACK,
        lost_inside=[Do.AFTERWARDS],
    ),
]

VOCABULARY = Vocabulary(
    needs=_NEEDS,
    largest=9_999,
    triggers={
        **_OWN,
        **{
            op: [f"[{{e=mode}}] [{{d=form}}] {each} [once per {{c=period}}]" for each in patterns]
            for op, patterns in _TIMED.items()
        },
    },
    conditions={
        Test.EXISTS: "there is {target}",
        Test.IS: ["{target} is/are {filter+}", "{target} is/are a/an {c=kind}"],
        Test.AT_LEAST: "{amount} is at least {amount}",
        Test.FORM: "{form}",
        Test.PAID_WITH: "paid with {icon}",
        Test.PAID_WITH_CARD: "paid with a resource card",
        Test.TOP_CARD: "the top card matches {icon}",
        Test.MARKED: "{outcome}",
        Test.DONE: "done",
        Test.FINAL_STEP: "final step",
        Test.FIRST_PLAY: "first card this round",
        Test.EXPERT: "expert",
    },
    costs={
        **_COSTS,
        Do.SUFFER: ["take {b=amount} damage", "deal {b=amount} damage to {a=target}"],
        Do.SPEND: ["spend {c=icon} {d=-1}", "spend {c=icon} {d=icon}"],
    },
    effects={**_COSTS, **_EFFECTS},
    terms=_TERMS,
    words={
        "mode": words([Mode.FORCED, Mode.FROM_HAND]),
        "form": words([Kind.HERO, Kind.ALTER_EGO]),
        "period": words([Period.PHASE, Period.ROUND]),
        "until": {"end-of-phase": Period.PHASE, "next-villain-phase": Period.VILLAIN_PHASE},
        "kind": _KINDS | _PLURALS,
        "place": words(each for each in Place if each != Place.HANDLED) | {"them": Place.HANDLED},
        "pile": words([Zone.HAND, Zone.DECK, Zone.ENCOUNTER_DECK]) | {"reserve": Zone.ASIDE},
        "measure": words(Measure),
        "icon": words(Icon),
        "wild": {"or-wild": 1},
        "stat": words(Stat),
        "keyword": words(Keyword),
        "attack-keyword": words([Mark.PIERCING, Mark.OVERKILL, Mark.RANGED]),
        "status": words(Condition),
        "status-verb": {"stun": Condition.STUNNED, "confuse": Condition.CONFUSED, "toughen": Condition.TOUGH},
        "boosts": {"another": 1, "no": -1},
        "label": words(Label),
        "outcome": words(
            [
                Mark.BASIC,
                Mark.DEFEATED,
                Mark.DAMAGED,
                Mark.UNDEFENDED,
                Mark.FROM_ATTACK,
                Mark.CONSEQUENTIAL,
                Mark.FROM_DECK,
            ]
        ),
    },
)

"""The phrases in which the cards are written."""

from enum import IntEnum, auto

from evenodds.games.united.state import CIVILIAN, THUG
from evenodds.kit.vocabulary import Need, Vocabulary

EITHER_KIND = 0  # of token, beside THUG and CIVILIAN


class When(IntEnum):
    PLAYED = auto()
    ALWAYS = auto()
    BAM = auto()
    ARRIVAL = auto()
    TURN_START = auto()
    USED = auto()
    PLAN = auto()
    TURN_END = auto()
    VILLAIN_TURN_END = auto()
    OVERFLOW = auto()
    DAMAGE = auto()
    LAST_HEALTH = auto()
    KO = auto()
    RECOVERY = auto()
    THREAT_PLACED = auto()


class Do(IntEnum):
    """Effects, in the groups by which they are dispatched."""

    # On the board.
    DAMAGE = auto()
    BURN = auto()
    ADD = auto()
    REMOVE = auto()
    PLACE_CRISIS = auto()
    GIVE_CRISIS = auto()
    CALM = auto()
    TRACK = auto()
    CHOOSE_PLACE = auto()
    CHOOSE_HERO = auto()
    GIVE = auto()
    RANSOM = auto()
    # A Hero's own.
    SMASH = auto()
    ACT = auto()
    STRIKE = auto()
    TEAMWORK = auto()
    ALL_WILD = auto()
    SHARE = auto()
    GAIN_DISCARDED = auto()
    GO = auto()
    CHASE = auto()
    BRING = auto()
    SHIFT = auto()
    DRAW = auto()
    REFILL = auto()
    DISCARD = auto()
    SEARCH = auto()
    SWAP = auto()
    LEAP = auto()
    INVULNERABLE = auto()
    FACEDOWN = auto()
    AT_RANDOM = auto()
    NEW_HERO = auto()
    NEW_LOCATION = auto()
    # On the Villain and the Master Plan.
    PEEK = auto()
    CYCLE = auto()
    SKIP_PLANS = auto()
    NEW_THREAT = auto()
    RETURN_THREAT = auto()
    HEAL = auto()
    TEMPO = auto()
    FLEE = auto()
    LOCK_TOKENS = auto()
    SEIZE = auto()
    FLIP = auto()
    # On the event that is being answered.
    CANCEL = auto()
    SPARE = auto()
    TAKE_DAMAGE = auto()
    SPILL = auto()
    SCORE_UNPLACED = auto()
    MOVE_THREAT = auto()
    WEAKEN_THREAT = auto()
    SET_MOVE = auto()
    SPLIT = auto()
    BAM_ADJACENT = auto()
    # Lasting: `pack` folds these into numbers.
    THUG_HEALTH = auto()
    RESCUE_COST = auto()
    LEAVE_COST = auto()
    IGNORED_SYMBOLS = auto()
    REACH_ADJACENT = auto()
    REACH_ANYWHERE = auto()
    HEROICS_ATTACK = auto()
    ARMOUR = auto()
    DRAW_BONUS = auto()
    CRISIS_ACTIONS = auto()
    SHIELDED = auto()


class Test(IntEnum):
    """Numbered apart from the effects, like the terms, so that a node's op tells what it is."""

    HEROES = 101
    PLACES = auto()
    ROOM = auto()
    IS_YOU = auto()
    IS_AT = auto()
    LAST_CARD = auto()
    VILLAIN_TURN = auto()
    UNDER_PRESSURE = auto()
    MISSIONS = auto()
    BIG_HAND = auto()
    GAINED_TOKENS = auto()
    NO_PLANS = auto()
    PLAN_ADDS = auto()
    PLAN_BAMS = auto()


class Term(IntEnum):
    NUMBER = 151
    ALL = auto()
    THAT_MANY = auto()
    OWN_CRISIS = auto()
    HERO_CRISIS = auto()
    LAST_TWO = auto()
    HERE = auto()
    ADJACENT = auto()
    NEARBY = auto()
    EVERYWHERE = auto()
    ELSEWHERE = auto()
    THERE = auto()
    WITH = auto()
    WITHOUT = auto()
    YOU = auto()
    THEM = auto()
    HEROES = auto()
    TEAM = auto()
    TEAMMATES = auto()


class Feature(IntEnum):
    HEROES = auto()
    VILLAINS = auto()
    THUGS = auto()
    CIVILIANS = auto()
    TOKENS = auto()
    CRISIS = auto()
    THREATS = auto()
    ROOM = auto()


_NEEDS = [
    Need(
        [Term.THAT_MANY],
        "'that many' needs an overflow, the trigger 'before damage', or tokens that an earlier effect removes.",
        after=[When.OVERFLOW, When.DAMAGE, Do.REMOVE],
        lost_inside=[Do.RANSOM],
    ),
    Need(
        [Term.OWN_CRISIS],
        "'their crisis' is only an amount of damage or of Crisis tokens for Heroes.",
        inside=[Do.DAMAGE, Do.GIVE_CRISIS],
    ),
    Need(
        [Term.THEM],
        "'them' needs an earlier 'choose one of the'.",
        after=[Do.CHOOSE_HERO],
        lost_inside=[Do.RANSOM],
    ),
    Need(
        [Term.THERE, Do.GO, Do.BRING],
        "'there' needs an earlier effect that chooses or names Locations.",
        after=[Do.CHOOSE_PLACE, Do.DAMAGE, Do.ADD, Do.REMOVE, Do.PLACE_CRISIS],
        lost_inside=[Do.RANSOM],
    ),
    Need(
        [Test.LAST_CARD], "'it takes their last card' needs the trigger 'before damage'.", after=[When.DAMAGE]
    ),
]

VOCABULARY = Vocabulary(
    needs=_NEEDS,
    triggers={
        When.PLAYED: "when played",
        When.ALWAYS: "always",
        When.BAM: "bam/bam!",
        When.ARRIVAL: "when the villain arrives",
        When.TURN_START: "when a hero starts here",
        When.USED: "when used",
        When.PLAN: "when a plan is revealed",
        When.TURN_END: "after a hero turn",
        When.VILLAIN_TURN_END: "after a villain turn",
        When.OVERFLOW: "before overflow",
        When.DAMAGE: "before damage",
        When.LAST_HEALTH: "before the villain falls",
        When.KO: "when knocked out",
        When.RECOVERY: "when you recover",
        When.THREAT_PLACED: "when a threat is placed",
    },
    conditions={
        Test.HEROES: ["{a=1} {b=heroes}", "at least {number} {heroes}"],
        Test.PLACES: "a location {places}",
        Test.ROOM: "{number} free slot/slots here",
        Test.IS_YOU: "it is you",
        Test.IS_AT: "it is {places}",
        Test.LAST_CARD: "it takes their last card",
        Test.VILLAIN_TURN: "villain turn",
        Test.UNDER_PRESSURE: "under pressure",
        Test.MISSIONS: "{number} mission/missions done",
        Test.BIG_HAND: "a hero holds {number} card/cards",
        Test.GAINED_TOKENS: "tokens were gained",
        Test.NO_PLANS: "no plans left",
        Test.PLAN_ADDS: "the plan adds tokens",
        Test.PLAN_BAMS: "the plan has a bam/bam!",
    },
    costs={Do.DISCARD: "discard {number} card/cards"},
    effects={
        Do.DAMAGE: "deal {amount} damage to {heroes}",
        Do.BURN: "deal {number} damage to other villains here",
        Do.ADD: "add {amount} {token} {places}",
        Do.REMOVE: ["discard {amount} {token} {places}", "defeat/rescue {amount} {token} {places} {d=1}"],
        Do.PLACE_CRISIS: "place {amount} crisis {places}",
        Do.GIVE_CRISIS: "give {amount} crisis to {heroes}",
        Do.CALM: "remove {number} crisis",
        Do.TRACK: ["advance the track by {amount} {b=1}", "lower the track by {amount} {b=-1}"],
        Do.CHOOSE_PLACE: "choose a location {places}",
        Do.CHOOSE_HERO: "choose one of the {heroes}",
        Do.GIVE: "give {symbols} to {heroes}",
        Do.RANSOM: "unless each hero discards {number} card/cards {block}",
        Do.SMASH: "deal {number} damage to all others here",
        Do.ACT: ["act {symbols}", "act {symbols} there {b=1}"],
        Do.STRIKE: ["strike one target for {number}", "strike another target for {number} {b=1}"],
        Do.TEAMWORK: "use teamwork and add {symbols}",
        Do.ALL_WILD: "make your symbols wild",
        Do.SHARE: "share {symbols}",
        Do.GAIN_DISCARDED: "gain the discarded symbols",
        Do.GO: "move there",
        Do.CHASE: "move toward the villain",
        Do.BRING: "bring teammates there",
        Do.SHIFT: "shift up to {number} token/tokens",
        Do.DRAW: "draw {number} [card/cards]",
        Do.REFILL: "draw up to {number} [card/cards]",
        Do.DISCARD: "discard {number} card/cards",
        Do.SEARCH: ["search for your top card", "search for a card to hold {a=1}"],
        Do.SWAP: "swap a held card with the storyline",
        Do.LEAP: "swap this card with the storyline",
        Do.INVULNERABLE: "become invulnerable",
        Do.FACEDOWN: "play your next card facedown",
        Do.AT_RANDOM: "play your next card at random",
        Do.NEW_HERO: "replace your hero",
        Do.NEW_LOCATION: "replace your location",
        Do.PEEK: "peek at the next plan",
        Do.CYCLE: "cycle up to {number} held plan/plans",
        Do.SKIP_PLANS: "play {number} plan/plans facedown",
        Do.NEW_THREAT: "place a set-aside threat",
        Do.RETURN_THREAT: "return a cleared threat",
        Do.HEAL: ["heal {number}", "heal {number} without limit {b=1}"],
        Do.TEMPO: ["delay the villain by {number} {b=1}", "hasten the villain by {number} {b=-1}"],
        Do.FLEE: "move the villain opposite",
        Do.LOCK_TOKENS: "lock action tokens",
        Do.SEIZE: "discard an action token and reassign the rest",
        Do.FLIP: "flip a storyline card and give its owner {symbols}",
        Do.CANCEL: ["cancel it", "cancel {number} damage"],
        Do.SPARE: "leave them {number} card/cards",
        Do.TAKE_DAMAGE: "take the damage instead",
        Do.SPILL: "spill clockwise",
        Do.SCORE_UNPLACED: "score the unplaced tokens",
        Do.MOVE_THREAT: "move a threat onto it",
        Do.WEAKEN_THREAT: "weaken it by {number}",
        Do.SET_MOVE: "choose a move of up to {number}",
        Do.SPLIT: "split its tokens freely",
        Do.BAM_ADJACENT: "bam/bam! from an adjacent location",
        Do.THUG_HEALTH: "thugs have {number} health",
        Do.RESCUE_COST: "rescuing takes {number} action/actions",
        Do.LEAVE_COST: "leaving takes {number} move/moves",
        Do.IGNORED_SYMBOLS: "heroes starting here ignore {number} symbol/symbols",
        Do.REACH_ADJACENT: "reach adjacent with {number} action/actions",
        Do.REACH_ANYWHERE: "reach anywhere with {number} action/actions",
        Do.HEROICS_ATTACK: "heroic symbols can attack {a=1}",
        Do.ARMOUR: "ignore {number} damage each villain turn",
        Do.DRAW_BONUS: "draw {number} more each turn",
        Do.CRISIS_ACTIONS: [
            "{symbols} removes crisis",
            "{symbols} removes crisis from empty locations {b=1}",
        ],
        Do.SHIELDED: "crisis on a location shields the villain",
    },
    terms={
        "amount": {
            Term.NUMBER: "{number}",
            Term.ALL: "all",
            Term.THAT_MANY: "that many",
            Term.OWN_CRISIS: "their crisis in",
            Term.HERO_CRISIS: "the crisis on heroes",
            Term.LAST_TWO: "the last two cards' {symbols} in",
        },
        "places": {
            Term.HERE: "here {filter*}",
            Term.ADJACENT: "adjacent {filter*}",
            Term.NEARBY: "nearby {filter*}",
            Term.EVERYWHERE: "everywhere/anywhere {filter*}",
            Term.ELSEWHERE: "elsewhere {filter*}",
            Term.THERE: "there {filter*}",
        },
        "filter": {Term.WITH: "with {feature}", Term.WITHOUT: "without {feature}"},
        "heroes": {
            Term.YOU: "you/yourself",
            Term.THEM: "them",
            Term.HEROES: "hero/heroes {places}",
            Term.TEAM: "team",
            Term.TEAMMATES: "teammates",
        },
    },
    words={
        "token": {
            **dict.fromkeys(("thug", "thugs"), THUG),
            **dict.fromkeys(("civilian", "civilians"), CIVILIAN),
            **dict.fromkeys(("token", "tokens"), EITHER_KIND),
        },
        "feature": {each.name.lower(): each for each in Feature},
    },
)

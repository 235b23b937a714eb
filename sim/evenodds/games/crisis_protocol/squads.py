"""Secret squads, affiliations and tactics; then deployment and leadership."""

from enum import IntEnum, auto

from evenodds.engine.choices import Legal, first, kind_of, offer, second
from evenodds.engine.compiling import kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import clear, count_bits, lowest_bit
from evenodds.games.crisis_protocol.battlefield import NO_ROOM, inches, put, room_for
from evenodds.games.crisis_protocol.components import (
    EXTRACT,
    INCH,
    NONE,
    ROSTER_SIZE,
    SEATS,
    SECURE,
    TABLE,
    CrisisRules,
    Kind,
    Squads,
)
from evenodds.games.crisis_protocol.mission import roll_priority
from evenodds.games.crisis_protocol.narration import Event, show_table, tell_place
from evenodds.games.crisis_protocol.objectives import award
from evenodds.games.crisis_protocol.state import Battle, Choice, Player, Step, profile
from evenodds.games.crisis_protocol.triggers import bring_into_play, fire
from evenodds.games.crisis_protocol.words import Trait, Trigger
from evenodds.kit.agenda import ask, pop
from evenodds.kit.sets import any_member, has, offer_each

DEPLOYMENT_RANGE = 3
FILE_WIDTH = 2 * INCH  # between the spots offered along a table edge
FILES = TABLE // FILE_WIDTH - 1
ANY_AFFILIATION = -1
CORE = 3
DEALS = 50  # tries at a random squad that has a leader and a majority


class Muster(IntEnum):
    CHARACTERS = 0
    AFFILIATION = auto()
    TACTICS = auto()
    SEALED = auto()


@kernel
def threat_of(rules: CrisisRules, squad: int) -> int:
    total = 0
    while squad:
        total += rules.characters[lowest_bit(squad)].threat
        squad &= squad - 1
    return total


@kernel
def recruits(rules: CrisisRules, pool: int, squad: int, limit: int) -> int:
    """Those who could join: within the threat limit, and with no alter ego twice."""
    found, room = 0, limit - threat_of(rules, squad)
    while pool and count_bits(squad) < ROSTER_SIZE:
        index = lowest_bit(pool)
        pool &= pool - 1
        if rules.characters[index].threat <= room and rules.characters[index].namesakes & squad == 0:
            found |= 1 << index
    return found


@kernel
def majorities(rules: CrisisRules, squad: int, among: int) -> int:
    """Those of the affiliations that more than half of the squad share."""
    found, held, rest = 0, 0, squad
    while rest:
        held |= rules.characters[lowest_bit(rest)].affiliations
        rest &= rest - 1
    among &= held
    while among:
        affiliation, members, rest = lowest_bit(among), 0, squad
        among &= among - 1
        while rest:
            members += int(has(rules.characters[lowest_bit(rest)].affiliations, affiliation))
            rest &= rest - 1
        found |= int(2 * members > count_bits(squad)) << affiliation
    return found


@kernel
def leaderships(rules: CrisisRules, squad: int) -> int:
    found = 0
    while squad:
        found |= rules.characters[lowest_bit(squad)].leads
        squad &= squad - 1
    return found


@kernel
def _needed(rules: CrisisRules, pool: int, squad: int, affiliation: int) -> int:
    """A leader for an empty squad, and then members until there are CORE of them."""
    found = 0
    while pool and count_bits(squad) < CORE:
        character = rules.characters[lowest_bit(pool)]
        found |= pool & -pool if has(character.affiliations if squad else character.leads, affiliation) else 0
        pool &= pool - 1
    return found


@kernel
def _deal_squad(s: Battle, rules: CrisisRules, seat: int) -> None:
    """Random characters until no more fit. An affiliated squad is dealt round a random leadership."""
    player, pool = s.sides[seat], rules.rosters[seat].characters
    led = leaderships(rules, pool) if rules.squads == Squads.AFFILIATED else 0
    for _ in range(DEALS):
        affiliation = any_member(led, s.chance) if led else NONE
        player.squad = 0
        open_ = recruits(rules, pool, 0, s.threat)
        while open_:
            wanted = _needed(rules, open_, player.squad, affiliation) if led else 0
            player.squad |= 1 << any_member(wanted or open_, s.chance)
            open_ = recruits(rules, pool, player.squad, s.threat)
        if not led or majorities(rules, player.squad, leaderships(rules, player.squad) & 1 << affiliation):
            player.stage, player.affiliation = Muster.TACTICS if led else Muster.AFFILIATION, affiliation
            return
    player.stage = Muster.AFFILIATION


@kernel
def unseal(player: Player) -> None:
    clear(player)
    player.affiliation = player.leader = player.leadership = NONE


@kernel
def open_tactics(s: Battle, rules: CrisisRules, seat: int) -> int:
    player, found, rest = s.sides[seat], 0, rules.rosters[seat].tactics & ~s.sides[seat].tactics
    while rest:
        tactic = lowest_bit(rest)
        rest &= rest - 1
        found |= (
            int(rules.cards[rules.first_tactic + tactic].affiliation in (NONE, player.affiliation)) << tactic
        )
    return found


@kernel
def add_piece(s: Battle, rules: CrisisRules, seat: int, character: int, kin: int, log: Log) -> None:
    index, card = s.piece_count, rules.characters[character]
    s.piece_count += 1
    piece = s.pieces[index]
    piece.character, piece.seat, piece.radius, piece.traits = character, seat, card.radius, card.traits
    piece.on, piece.kin = NONE, kin
    s.sides[seat].pieces |= 1 << index
    s.grunts |= int(has(card.traits, Trait.GRUNT)) << index
    emit(log, Event.FIELDS, seat, character)
    for slot in range(card.power_count):
        if rules.cards[card.powers[slot]].kind != Kind.LEADERSHIP:
            bring_into_play(s, rules, card.powers[slot], seat, index)


@kernel
def take_tactic(s: Battle, rules: CrisisRules, seat: int, tactic: int, log: Log) -> None:
    s.sides[seat].tactics |= 1 << tactic
    emit(log, Event.BRINGS, seat, tactic)
    bring_into_play(s, rules, rules.first_tactic + tactic, seat, NONE)


@kernel
def _reveal(s: Battle, rules: CrisisRules, seat: int, log: Log) -> None:
    """A squad has at most one grunt."""
    player = s.sides[seat]
    squad, tactics, has_grunt = player.squad, player.tactics, False
    while squad:
        character = lowest_bit(squad)
        squad &= squad - 1
        grunt = NONE if has_grunt else rules.characters[character].grunt
        add_piece(s, rules, seat, character, s.piece_count + 1 if grunt != NONE else NONE, log)
        if grunt != NONE:
            add_piece(s, rules, seat, grunt, s.piece_count - 1, log)
            has_grunt = True
    if player.affiliation != NONE:
        emit(log, Event.AFFILIATION, seat, player.affiliation)
    while tactics:
        take_tactic(s, rules, seat, lowest_bit(tactics), log)
        tactics &= tactics - 1


@kernel
def advance_muster(s: Battle, rules: CrisisRules, frame: Step, log: Log) -> None:
    """One seat chooses and then the other, and neither sees anything until both have sealed."""
    if s.sides[frame.seat].stage == Muster.SEALED:
        frame.seat = 1 - frame.seat
    seat = frame.seat
    player, roster = s.sides[seat], rules.rosters[seat]
    if player.stage == Muster.SEALED:
        for each in (s.draft_priority, 1 - s.draft_priority):
            _reveal(s, rules, each, log)
        for type_ in (SECURE, EXTRACT):
            bring_into_play(s, rules, rules.crises[s.mission[type_]].card, NONE, NONE)
        pop(s)
    elif player.stage == Muster.CHARACTERS and roster.pinned_squad:
        player.squad, player.stage = roster.characters, Muster.AFFILIATION
    elif player.stage == Muster.CHARACTERS and rules.squads != Squads.CHOSEN:
        _deal_squad(s, rules, seat)
    elif player.stage == Muster.TACTICS and roster.pinned_tactics:
        player.tactics, player.stage = open_tactics(s, rules, seat), Muster.SEALED
    else:
        ask(s, seat)


@kernel
def offer_muster(s: Battle, rules: CrisisRules, seat: int, legal: Legal) -> None:
    player = s.sides[seat]
    if player.stage == Muster.CHARACTERS:
        offer_each(
            legal, Choice.RECRUIT, recruits(rules, rules.rosters[seat].characters, player.squad, s.threat)
        )
    elif player.stage == Muster.AFFILIATION:
        offer_each(legal, Choice.AFFILIATION, majorities(rules, player.squad, ANY_AFFILIATION))
    elif count_bits(player.tactics) < rules.tactics_taken:
        offer_each(legal, Choice.TACTIC, open_tactics(s, rules, seat))
    if player.squad:
        offer(legal, Choice.DONE)


@kernel
def answer_muster(player: Player, choice: int) -> None:
    kind = kind_of(choice)
    if kind == Choice.RECRUIT:
        player.squad |= 1 << first(choice)
    elif kind == Choice.TACTIC:
        player.tactics |= 1 << first(choice)
    else:
        if kind == Choice.AFFILIATION:
            player.affiliation = first(choice)
        player.stage += 1


@kernel
def advance_deployment(s: Battle, frame: Step) -> None:
    waiting = ~s.on_table
    if waiting & s.sides[frame.seat].pieces:
        ask(s, frame.seat)
    elif waiting & s.sides[1 - frame.seat].pieces:
        frame.seat = 1 - frame.seat
    else:
        pop(s)


@kernel
def offer_deployment(s: Battle, rules: CrisisRules, frame: Step, legal: Legal) -> None:
    """First which piece; then a spot in each file, as far forward as there is room."""
    if frame.piece == NONE:
        offer_each(legal, Choice.PIECE, s.sides[frame.seat].pieces & ~s.on_table & ~s.grunts)
        return
    radius = s.pieces[frame.piece].radius
    front = min(inches(rules, DEPLOYMENT_RANGE) + (radius if rules.deploy_touching else -radius), TABLE // 2)
    while legal.count == 0 and front < TABLE:  # a zone that is full grows by an inch at a time
        for file in range(1, FILES + 1):
            for depth in range(max(front, radius), radius - 1, -INCH // 2):
                x, y = file * FILE_WIDTH, depth
                if frame.seat != s.draft_priority:
                    x, y = TABLE - x, TABLE - y
                if room_for(s, frame.piece, x, y) != NO_ROOM:
                    offer(legal, Choice.DEPLOY, x, y)
                    break
        front += INCH


@kernel
def deploy(s: Battle, rules: CrisisRules, frame: Step, choice: int, log: Log) -> None:
    """A grunt is set down straight after its parent."""
    piece = frame.piece
    if piece == NONE:
        frame.piece = first(choice)
        return
    put(s, rules, piece, first(choice), second(choice))
    tell_place(s, log, Event.DEPLOYS, piece, first(choice), second(choice))
    kin = s.pieces[piece].kin
    frame.piece = kin if kin != NONE and not has(s.on_table, kin) else NONE
    if frame.piece == NONE:
        frame.seat = 1 - frame.seat


@kernel
def advance_leadership(s: Battle, rules: CrisisRules, frame: Step, log: Log) -> None:
    """Each seat names a leadership, the abilities of setup resolve, and priority is rolled again."""
    frame.at += 1
    if frame.at <= SEATS:
        ask(s, s.draft_priority if frame.at == 1 else 1 - s.draft_priority)
    elif frame.at == SEATS + 1:
        fire(s, Trigger.SETUP, NONE)
    else:
        s.priority = s.round_priority = roll_priority(s, rules.round_priority)
        if rules.second_player_points:
            award(s, 1 - s.priority, rules.second_player_points, log)
        show_table(s, rules, log)
        pop(s)


@kernel
def offer_leaderships(s: Battle, rules: CrisisRules, seat: int, legal: Legal) -> None:
    for piece in range(s.piece_count):
        character = profile(s, rules, piece)
        for slot in range(character.power_count if s.pieces[piece].seat == seat else 0):
            card = rules.cards[character.powers[slot]]
            if card.kind == Kind.LEADERSHIP and card.affiliation == s.sides[seat].affiliation:
                offer(legal, Choice.LEADERSHIP, character.powers[slot], piece)
    if legal.count == 0:
        offer(legal, Choice.DONE)


@kernel
def take_leadership(s: Battle, rules: CrisisRules, seat: int, choice: int, log: Log) -> None:
    s.sides[seat].leadership, s.sides[seat].leader = first(choice), second(choice)
    emit(log, Event.LEADERSHIP, seat, first(choice))
    bring_into_play(s, rules, first(choice), seat, second(choice))

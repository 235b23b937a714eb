"""From content to the rules record."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from evenodds.engine.content import Entry, printed_name, printed_names
from evenodds.engine.game import Names
from evenodds.engine.records import fill
from evenodds.errors import InputError, slug, squash
from evenodds.games.champions import lineup
from evenodds.games.champions.constants import is_early
from evenodds.games.champions.lineup import known
from evenodds.games.champions.schema import ChampionsContent, EncounterCard, Identity, PlayerCard, Printed
from evenodds.games.champions.state import FACES, MISSIONS, OVERSEERS, ChampionsRules, Face, Faces
from evenodds.games.champions.terms import (
    Condition,
    Do,
    Ending,
    Fate,
    Icon,
    Keyword,
    Kind,
    Label,
    Mode,
    Stat,
    Target,
    Trigger,
    Watch,
)
from evenodds.games.champions.vocabulary import VOCABULARY, words
from evenodds.kit.compiler import Compiler
from evenodds.kit.grammar import lines
from evenodds.kit.programs import END

MAX_TRAITS = 63
MAX_ICONS = 4  # on a card, so that a whole deck's fit the byte that counts them
MAX_LISTED = 140  # leaves room in the encounter deck for obligations, nemesis sets and campaign cards
ALLY_LIMIT = 3
HEALING_THREAT = 3
ALTER_EGO = "-alter-ego"
KINDS, KEYWORDS, ICONS, STATS = words(Kind), words(Keyword), words(Icon), words(Stat)
LABELS: dict[int, int] = {Do.ATTACK: Label.ATTACK, Do.THWART: Label.THWART, Do.DEFEND: Label.DEFENSE}
LASTING = (Do.MODIFY, Do.GRANT, Do.GRANT_TRAIT)
WATCHED = {
    Watch.DAMAGE: re.compile(r"damage|remaining|standing|least-hp", re.IGNORECASE),
    Watch.DECKS: re.compile(r"\btop\b", re.IGNORECASE),
    Watch.ANYTHING: re.compile(
        r"\b(in|at|among)\s+(?!least)|hand size|exhausted|stunned|confused|tough\b", re.IGNORECASE
    ),
}
CARD_TABLES = ("heroes", "cards", "encounters", "villains", "schemes", "missions")
ENDINGS = {
    Ending.VILLAIN_DEFEATED: "villain defeated",
    Ending.SCHEME_COMPLETED: "main scheme completed",
    Ending.HEROES_DEFEATED: "all heroes defeated",
    Ending.NO_ENCOUNTER_CARDS: "no encounter cards left",
    Ending.MISSION_FAILED: "last mission failed",
    Ending.CAMPAIGN_WON: "campaign won",
    Ending.OUT_OF_RETRIES: "out of retries",
    Ending.PROFESSOR_LOST: "won without the last mission",
}


def _traits(content: ChampionsContent) -> list[str]:
    """The traits that matter: those that an ability or an identity names."""
    printed, named = set[str](), set[str]()
    for table in CARD_TABLES:
        for row in content.table(table).values():
            cells = vars(row)
            own = {slug(each) for each in (*cells.get("traits", ()), *cells.get("alter_ego_traits", ()))}
            text = " ".join(
                cells.get(column, "") for column in ("abilities", "alter_ego_abilities", "penalty")
            )
            printed |= own
            named |= {squash(each) for each in re.findall(r'"[^"]+"|[^\s:;,()|]+', text)}
            named |= {squash(cells.get("teamwork", "")), *(map(squash, own) if table == "heroes" else ())}
    traits = sorted(each for each in printed if squash(each) in named)
    if len(traits) > MAX_TRAITS:
        raise InputError(f"abilities and heroes name {len(traits)} traits, and the limit is {MAX_TRAITS}.")
    return traits


class Packer:
    """Gives every side of every card a face, whether or not this set-up uses it."""

    def __init__(self, content: ChampionsContent, rules: ChampionsRules) -> None:
        self.content, self.rules, self.players = content, rules, content.options.players
        self.numbers, self.names, self.abilities = {"": 0}, ["nothing"], [""]
        self.titles, self.groups = {"": 0}, {"": 0}
        tables: dict[str, str] = {}
        for table in CARD_TABLES:
            for key, row in content.table(table).items():
                if (other := tables.setdefault(squash(key), table)) != table:
                    raise InputError(
                        f"{table}.{key}: {other} has a row with this key, and abilities name cards by key."
                    )
                self._number(key, printed_name(key, row))
                if isinstance(row, Identity):
                    self._number(key + ALTER_EGO, row.alter_ego)
        self.traits = {trait: 1 << bit for bit, trait in enumerate(_traits(content))}
        self.compiler = Compiler(VOCABULARY, rules, {"card": self.numbers, "trait": self.traits})

    def _number(self, key: str, name: str) -> None:
        if len(self.names) == FACES:
            raise InputError(f"the content has over {FACES - 1:,} card faces, which is the limit.")
        self.numbers[key] = len(self.names)
        self.names.append(name)

    def _title(self, name: str) -> int:
        return self.titles.setdefault(squash(name), len(self.titles))

    def _group(self, name: str) -> int:
        """The number of an aspect or an encounter set."""
        return self.groups.setdefault(slug(name), len(self.groups))

    def link(self, table: str, name: str, where: str) -> int:
        return self.numbers[known(name, self.content.table(table), f"row of {table}", where)] if name else 0

    def face(self, key: str, kind: int, row: int, traits: Iterable[str] = (), **numbers: int) -> Face:
        face = self.rules.faces[self.numbers[key]]
        face.kind, face.row, face.title = kind, row, self._title(self.names[self.numbers[key]])
        face.stats.traits = sum({self.traits.get(slug(each), 0) for each in traits})
        for name, value in numbers.items():
            face.stats.numbers[Stat[name]] = value
        return face

    def script(self, face: Face, text: str, where: str) -> None:
        rules, compiler = self.rules, self.compiler
        compiler.script(face.script, text, where)
        self.abilities += [f"{where}:{line + 1}" for line in range(face.script.end - face.script.first)]
        if compiler.problems:
            return
        for index in range(face.script.first, face.script.end):
            ability = rules.abilities[index]
            effects = [rules.nodes[at] for at in self._effects(ability.when, ability.effect)]
            rules.labels[index] = sum(
                {each.c if each.op == Do.LABEL else LABELS.get(each.op, 0) for each in effects}
            )
            rules.early[index] = any(map(is_early, effects))
            if ability.trigger == Trigger.CONSTANT:
                face.sweeps |= 1 if rules.early[index] else 2
                face.watches |= sum(
                    bit
                    for bit, cues in WATCHED.items()
                    if cues.search(lines(text)[index - face.script.first])
                )
            self._check(face, ability, effects, where)
            timed = ability.trigger == Trigger.ACTION or ability.trigger >= Trigger.WOULD_ATTACK
            if timed and (face.kind == Kind.EVENT or rules.nodes[ability.when].e == Mode.FROM_HAND):
                face.hand_triggers |= 1 << ability.trigger
            entry = rules.nodes[ability.effect]
            if ability.trigger == Trigger.WHEN_PLAYED and entry.op == Do.ATTACH:
                face.for_allies = (
                    rules.nodes[entry.a].op == Target.ONE and rules.nodes[entry.a].d & Kind.ALLY != 0
                )

    def _effects(self, when: int, entry: int) -> list[int]:
        """An ability's effects lie between its trigger and its first effect, which is compiled last."""
        return [at for at in self.compiler.effect_nodes(when) if at <= entry]

    def _check(self, face: Face, ability: Any, effects: Sequence[Any], where: str) -> None:
        """What the grammar allows and the rules cannot play."""
        nodes, problem = self.rules.nodes, ""
        chain, at = [], ability.effect
        while at != END:
            chain.append(nodes[at])
            at = nodes[at].next
        if ability.trigger == Trigger.CONSTANT:
            if ability.cost or any(each.op not in LASTING or each.d for each in chain):
                problem = (
                    'a constant ability has no cost, and only effects with "gets" or "gains" and no "until".'
                )
        elif any(each.op in LASTING and not each.d for each in effects):
            problem = 'outside a constant ability, "gets" and "gains" need "until end-of-phase".'
        elif (ability.trigger == Trigger.RESOURCE) != any(each.op == Do.GENERATE for each in effects):
            problem = '"generate" belongs in a resource ability, and every resource ability needs it.'
        elif ability.trigger == Trigger.RESOURCE and chain[0].op != Do.GENERATE:
            problem = 'a resource ability begins with "generate".'
        elif face.kind == Kind.EVENT and (
            nodes[ability.when].e or Trigger.ACTION < ability.trigger < Trigger.WOULD_ATTACK
        ):
            if ability.trigger not in (Trigger.WHEN_DRAWN, Trigger.WHEN_PLAYED):
                problem = "an event's ability is an action, or an interrupt or response that is not forced."
        if problem:
            self.compiler.problems.append(f"{where}: {problem}")

    def hero(self, key: str, row: Identity, index: int) -> None:
        shared = {"HP": row.hp, "ALLY_LIMIT": ALLY_LIMIT}
        hero = self.face(
            key,
            Kind.HERO,
            index,
            row.traits,
            ATK=row.atk,
            THW=row.thw,
            DEF=row.defense,
            HAND_SIZE=row.hand_size,
            **shared,
        )
        alter_ego = self.face(
            key + ALTER_EGO,
            Kind.ALTER_EGO,
            index,
            row.alter_ego_traits,
            REC=row.rec,
            HAND_SIZE=row.alter_ego_hand_size,
            **shared,
        )
        hero.back, alter_ego.back = self.numbers[key + ALTER_EGO], self.numbers[key]
        for face, column in ((hero, "abilities"), (alter_ego, "alter_ego_abilities")):
            face.alias, face.printed_hp, face.stats.keywords = alter_ego.title, row.hp, 1 << Keyword.UNIQUE
            self.script(face, getattr(row, column), f"heroes.{key}.{column}")

    def printed(
        self, table: str, key: str, row: Printed, kind: int, index: int, implied: str = "", **numbers: int
    ) -> Face:
        face, where = self.face(key, kind, index, row.traits, **numbers), f"{table}.{key}"
        face.stats.keywords = sum(
            {1 << KEYWORDS[known(each, KEYWORDS, "keyword", f"{where}.keywords")] for each in row.keywords}
        )
        face.back, face.off = self.link(table, row.back, f"{where}.back"), not getattr(row, "enabled", True)
        face.printed_hp = getattr(row, "hp", 0)
        if kind in (Kind.ALLY, Kind.MINION) and numbers["HP"] == 0:
            raise InputError(f"{where}.hp: an ally or a minion needs at least 1 hit point.")
        if kind in (Kind.EVENT, Kind.TREACHERY) and not row.abilities:
            raise InputError(f"{where}.abilities: an event or a treachery needs an ability.")
        self.script(face, f"{row.abilities}|{implied}", f"{where}.abilities")
        if face.off:
            face.script.end, face.script.triggers = face.script.first, 0
            face.hand_triggers = face.sweeps = 0
        return face

    def card(self, key: str, row: PlayerCard, index: int) -> None:
        face = self.printed("cards", key, row, KINDS[row.kind], index, ATK=row.atk, THW=row.thw, HP=row.hp)
        if len(row.icons) > MAX_ICONS:
            raise InputError(f"cards.{key}.icons: {len(row.icons)} icons, and the limit is {MAX_ICONS}.")
        if row.hero:
            known(row.hero, self.content.heroes, "hero", f"cards.{key}.hero")
        columns = ("cost", "attack_cost", "thwart_cost", "uses", "counters", "max_in_play", "deck_limit")
        fill(face, **{name: getattr(row, name) for name in columns})
        fill(
            face,
            alias=self._title(row.subtitle),
            aspect=self._group(row.aspect),
            doubles=self._group(row.doubles),
        )
        face.signature = bool(row.hero)
        face.icons = (
            0 if face.off and row.kind == "resource" else sum(1 << 8 * ICONS[each] for each in row.icons)
        )

    def encounter(self, key: str, row: EncounterCard, index: int) -> None:
        numbers = {"HP": row.hp + row.hp_per_player * self.players, "RETALIATE": row.retaliate}
        numbers |= {icon.upper(): row.icons.count(icon) for icon in row.icons}
        powers, implied = {"ATK": row.atk, "SCH": row.sch}, ""
        if row.kind != "attachment":
            numbers |= powers
        elif row.atk or row.sch:
            implied = "constant: " + "; ".join(
                f"host gets {value} {name}" for name, value in powers.items() if value
            )
        face = self.printed("encounters", key, row, KINDS[row.kind], index, implied, **numbers)
        face.threat = row.threat + (row.threat_per_player + row.hinder) * self.players
        face.boost, face.set = row.boost, self._group(row.set)
        face.signature = row.kind == "obligation" and slug(row.set) in map(slug, self.content.heroes)
        if row.teamwork:
            face.teamwork = self.traits[
                known(row.teamwork, self.traits, "trait", f"encounters.{key}.teamwork")
            ]

    def faces(self) -> None:
        content = self.content
        for index, (key, hero) in enumerate(content.heroes.items()):
            self.hero(key, hero, index)
        for index, (key, card) in enumerate(content.cards.items()):
            self.card(key, card, index)
        for index, (key, encounter) in enumerate(content.encounters.items()):
            self.encounter(key, encounter, index)
        for index, (key, villain) in enumerate(content.villains.items()):
            numbers = {
                "HP": villain.hp * self.players,
                "ATK": villain.atk,
                "SCH": villain.sch,
                "RETALIATE": villain.retaliate,
            }
            face = self.printed("villains", key, villain, Kind.VILLAIN, index, "", **numbers)
            face.next = self.link("villains", villain.next, f"villains.{key}.next")
        for index, (key, scheme) in enumerate(content.schemes.items()):
            face = self.face(key, Kind.MAIN_SCHEME, index, TARGET=scheme.target * self.players)
            face.threat, face.escalation = scheme.threat * self.players, scheme.escalation * self.players
            face.set, face.next = (
                self._group(scheme.set),
                self.link("schemes", scheme.next, f"schemes.{key}.next"),
            )
            self.script(face, scheme.abilities, f"schemes.{key}.abilities")
        for index, (key, mission) in enumerate(content.missions.items()):
            face = self.face(key, Kind.SIDE_SCHEME, index)
            face.threat = mission.threat * self.players
            self.script(face, mission.abilities, f"missions.{key}.abilities")

    def listed(self, faces: Faces, keys: Sequence[str], where: str) -> None:
        if len(keys) > MAX_LISTED:
            raise InputError(f"{where}: {len(keys)} cards, and the limit is {MAX_LISTED}.")
        fill(faces, count=len(keys), faces=[self.numbers[key] for key in keys])

    def table(self) -> None:
        content, rules = self.content, self.rules
        sets, seats, scenarios = (
            lineup.encounter_sets(content),
            lineup.seats(content),
            lineup.scenarios(content),
        )
        rules.scenario_count = len(scenarios)
        for index, seat in enumerate(seats):
            rules.heroes[index].face = self.numbers[seat.hero]
            extras = sets.get(slug(seat.hero), []) + sets.get(f"{slug(seat.hero)}-nemesis", [])
            self.listed(rules.heroes[index].extras, extras, f"heroes.{seat.hero}")
            decks = {deck: lineup.deck_cards(content, seat.hero, deck) for deck in seat.decks}
            for game, deck in enumerate(seat.decks):
                self.listed(rules.scenarios[game].decks[index], decks[deck], f"decks.{deck}")
        for game, key in enumerate(scenarios):
            scenario, where = rules.scenarios[game], f"scenarios.{key}"
            villains, stages = lineup.villains_of(content, key)
            fill(
                scenario,
                number=list(content.scenarios).index(key),
                stages=stages,
                villain_count=len(villains),
            )
            fill(scenario, villains=[self.numbers[each] for each in villains])
            scenario.main_scheme = self.link(
                "schemes", content.scenarios[key].main_scheme or "?", f"{where}.main_scheme"
            )
            for faces, names in zip(
                (scenario.encounters, scenario.aside), lineup.sets_of(content, key), strict=True
            ):
                self.listed(faces, [card for name in names for card in sets.get(name, [])], where)

    def _rewards(self, key: str) -> list[str]:
        cards, found = self.content.cards, []
        for name in self.content.missions[key].rewards:
            of_kind = [
                each
                for each, card in cards.items()
                if card.kind == slug(name) and card.aspect not in lineup.NO_ASPECT
            ]
            found += of_kind or [known(name, cards, "card", f"missions.{key}.rewards")]
        return found

    def campaign(self, overseers: Sequence[str]) -> None:
        content, rules = self.content, self.rules
        games, finals = rules.scenario_count, sum(mission.final for mission in content.missions.values())
        if not (finals and games - 1 <= len(content.missions) - finals and len(content.missions) <= MISSIONS):
            raise InputError(
                f"missions: a campaign needs a final one and {games - 1} others, "
                f"and at most {MISSIONS} in all."
            )
        if not games <= len(overseers) <= OVERSEERS:
            raise InputError(
                f"encounters: a campaign needs {games} to {OVERSEERS} cards in the set overseer."
            )
        rules.mission_team = self.link("cards", lineup.MISSION_TEAM, "campaign")
        fill(rules, mission_count=len(content.missions), overseer_count=len(overseers))
        fill(rules, overseers=[self.numbers[key] for key in overseers])
        for index, (key, mission) in enumerate(content.missions.items()):
            penalty = self.compiler.program(mission.penalty, f"missions.{key}.penalty")
            fill(rules.missions[index], face=self.numbers[key], final=mission.final, penalty=penalty)
            self.listed(rules.missions[index].rewards, self._rewards(key), f"missions.{key}.rewards")

    def procedures(self) -> None:
        options = self.content.options
        healing = f"place {HEALING_THREAT} threat on the mission; heal all damage from you"
        kindred = "sharing a trait" if options.campaign == "expert" else ""
        head_start = options.gene_pool_head_start
        texts = {
            "too_many_allies": "discard an ally you control",
            "too_many_restricted": "discard a card having restricted you control",
            "fetch_ally": f"take an ally {kindred} in deck into hand",
            "offer_healing": f"may ({healing})",
            "rejoin": healing,
            "head_start": f"place {head_start} per player threat on gene-pool" if head_start else "",
        }
        fill(
            self.rules.procedures, **{name: self.compiler.program(text, name) for name, text in texts.items()}
        )


def pack(content: ChampionsContent, rules: ChampionsRules) -> Names:
    options, packer = content.options, Packer(content, rules)
    heroic = max(options.heroic, int(options.difficulty == "heroic"))
    fill(
        rules,
        side=[0] * options.players,
        expert=lineup.is_expert(content),
        heroic=heroic,
        retries=options.retries,
    )
    fill(rules, campaign=options.campaign != "none", expert_campaign=options.campaign == "expert")
    fill(rules, attempts_allowed=options.mission_attempts, face_count=len(packer.names))
    packer.faces()
    packer.table()
    packer.procedures()
    overseers = list(dict.fromkeys(lineup.encounter_sets(content).get(lineup.OVERSEER_SET, [])))
    if rules.campaign:
        packer.campaign(overseers)
    rows: dict[str, Entry] = {key: content.encounters[key] for key in overseers}
    return {
        "node": packer.compiler.finish(),
        "face": packer.names,
        "face-key": list(packer.numbers),
        "ability": packer.abilities,
        "card": list(content.cards),
        "encounter": list(content.encounters),
        "hero": list(content.heroes),
        "scenario": list(content.scenarios),
        "scenario-name": printed_names(content.scenarios),
        "played-scenario": lineup.scenarios(content),
        "mission": list(content.missions)[:MISSIONS],
        "mission-name": printed_names(content.missions),
        "overseer": [key.removesuffix("-overseer") for key in overseers[:OVERSEERS]],
        "overseer-name": printed_names(rows),
        "status": list(words(Condition)),
        "fate": list(words(Fate)),
        "ending": ["", *ENDINGS.values()],
    }

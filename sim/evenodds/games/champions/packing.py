"""From content to the rules record."""

from collections.abc import Sequence

from evenodds.engine.content import printed_name, printed_names
from evenodds.engine.game import Names
from evenodds.engine.records import fill
from evenodds.errors import InputError
from evenodds.games.champions import lineup
from evenodds.games.champions.faces import Printer, check_cards, texts_of, traits_of
from evenodds.games.champions.library import library
from evenodds.games.champions.schema import ChampionsContent, ChampionsOptions
from evenodds.games.champions.state import MISSIONS, OVERSEERS, ChampionsRules, Faces
from evenodds.games.champions.terms import ZONES_OF, Condition, Ending, Fate, Place
from evenodds.games.champions.vocabulary import words

MAX_LISTED = 140  # leaves room in the encounter deck for obligations, nemesis sets and campaign cards
HEALING_THREAT = 3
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


def _procedures(options: ChampionsOptions) -> dict[str, str]:
    healing = f"place {HEALING_THREAT} threat on the mission; heal all damage from you"
    kindred = "sharing a trait" if options.campaign == "expert" else ""
    head_start = options.gene_pool_head_start
    return {
        "too_many_allies": "discard an ally you control",
        "too_many_restricted": "discard a card having restricted you control",
        "fetch_ally": f"take an ally {kindred} in deck into hand",
        "offer_healing": f"may ({healing})",
        "rejoin": healing,
        "head_start": f"place {head_start} per player threat on gene-pool" if head_start else "",
    }


def _pack_options(content: ChampionsContent, rules: ChampionsRules) -> None:
    options = content.options
    fill(
        rules,
        side=[0] * options.players,
        expert=lineup.is_expert(content),
        heroic=max(options.heroic, int(options.difficulty == "heroic")),
        campaign=options.campaign != "none",
        expert_campaign=options.campaign == "expert",
        retries=options.retries,
        attempts_allowed=options.mission_attempts,
        zones_of=[sum(1 << zone for zone in ZONES_OF.get(place, ())) for place in Place],
    )


class Packer:
    """Lists the faces that this set-up plays with."""

    def __init__(self, content: ChampionsContent, rules: ChampionsRules, printer: Printer) -> None:
        self.content, self.rules, self.numbers, self.link = content, rules, printer.numbers, printer.link
        self.sets = lineup.encounter_sets(content)
        self.overseers = list(dict.fromkeys(self.sets.get(lineup.OVERSEER_SET, [])))

    def _list(self, faces: Faces, keys: Sequence[str], where: str) -> None:
        if len(keys) > MAX_LISTED:
            raise InputError(f"{where}: {len(keys)} cards, and the limit is {MAX_LISTED}.")
        fill(faces, count=len(keys), faces=[self.numbers[key] for key in keys])

    def seats(self) -> None:
        for index, seat in enumerate(lineup.seats(self.content)):
            hero, name = self.rules.heroes[index], lineup.slug(seat.hero)
            hero.face = self.numbers[seat.hero]
            extras = self.sets.get(name, []) + self.sets.get(f"{name}-nemesis", [])
            self._list(hero.extras, extras, f"heroes.{seat.hero}")
            decks = {
                deck: lineup.deck_cards(self.content, seat.hero, deck) for deck in dict.fromkeys(seat.decks)
            }
            for game, deck in enumerate(seat.decks):
                self._list(self.rules.scenarios[game].decks[index], decks[deck], f"decks.{deck}")

    def scenarios(self) -> None:
        content, keys = self.content, lineup.scenarios(self.content)
        self.rules.scenario_count = len(keys)
        for game, key in enumerate(keys):
            scenario, where = self.rules.scenarios[game], f"scenarios.{key}"
            villains, stages = lineup.villains_of(content, key)
            fill(scenario, number=list(content.scenarios).index(key), stages=stages)
            fill(scenario, villain_count=len(villains), villains=[self.numbers[each] for each in villains])
            scenario.main_scheme = self.link(
                "schemes", content.scenarios[key].main_scheme, f"{where}.main_scheme"
            )
            shuffled, aside = lineup.sets_of(content, key, self.sets)
            for faces, names in ((scenario.encounters, shuffled), (scenario.aside, aside)):
                self._list(faces, [card for name in names for card in self.sets.get(name, [])], where)

    def _rewards(self, key: str) -> list[str]:
        cards, found = self.content.cards, []
        for name in self.content.missions[key].rewards:
            kind = lineup.slug(name)
            of_kind = [
                each
                for each, card in cards.items()
                if card.kind == kind and card.aspect not in lineup.NO_ASPECT
            ]
            found += of_kind or [lineup.known(name, cards, "card", f"missions.{key}.rewards")]
        return found

    def campaign(self, penalties: Sequence[int]) -> None:
        missions, rules, overseers = self.content.missions, self.rules, self.overseers
        games, finals = rules.scenario_count, sum(mission.final for mission in missions.values())
        if not (finals and games - 1 <= len(missions) - finals and len(missions) <= MISSIONS):
            raise InputError(
                f"missions: a campaign needs a final one and {games - 1} others, "
                f"and at most {MISSIONS} in all."
            )
        if not games <= len(overseers) <= OVERSEERS:
            raise InputError(
                f"encounters: a campaign needs {games} to {OVERSEERS} cards in the set overseer."
            )
        rules.mission_team = self.link("cards", lineup.MISSION_TEAM, "campaign")
        fill(rules, mission_count=len(missions), overseer_count=len(overseers))
        fill(rules, overseers=[self.numbers[key] for key in overseers])
        for index, (key, mission) in enumerate(missions.items()):
            fill(rules.missions[index], face=self.numbers[key], final=mission.final, penalty=penalties[index])
            self._list(rules.missions[index].rewards, self._rewards(key), f"missions.{key}.rewards")


def pack(content: ChampionsContent, rules: ChampionsRules) -> Names:
    check_cards(content)
    texts, procedures = texts_of(content), _procedures(content.options)
    traits, programs = traits_of(content, texts), list(procedures.items())
    if content.options.campaign != "none":
        programs += [(f"missions.{key}.penalty", row.penalty) for key, row in content.missions.items()]
    compiled = library(texts, traits, tuple(programs))
    compiled.copy_to(rules)
    _pack_options(content, rules)
    fill(rules.procedures, **dict(zip(procedures, compiled.programs, strict=False)))
    printer = Printer(content, rules, texts, traits)
    printer.print_all()
    packer = Packer(content, rules, printer)
    packer.seats()
    packer.scenarios()
    if rules.campaign:
        packer.campaign(compiled.programs[len(procedures) :])
    return {
        "node": compiled.origins,
        "face": printer.names,
        "face-key": list(printer.numbers),
        "ability": compiled.abilities,
        "card": list(content.cards),
        "encounter": list(content.encounters),
        "hero": list(content.heroes),
        "scenario": list(content.scenarios),
        "scenario-name": printed_names(content.scenarios),
        "played-scenario": lineup.scenarios(content),
        "mission": list(content.missions)[:MISSIONS],
        "mission-name": printed_names(content.missions),
        "overseer": [key.removesuffix("-overseer") for key in packer.overseers[:OVERSEERS]],
        "overseer-name": [printed_name(key, content.encounters[key]) for key in packer.overseers],
        "status": list(words(Condition)),
        "fate": list(words(Fate)),
        "ending": ["", *ENDINGS.values()],
    }

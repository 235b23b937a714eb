"""A report as plain data, and the page that any stored result makes."""

from dataclasses import asdict, dataclass, field
from typing import Any

from evenodds.studies.shared.result import Result


@dataclass
class Problem:
    what: str
    fix: str


@dataclass
class Section:
    heading: str
    results: list[Result]
    about: str = ""


@dataclass
class Page:
    title: str
    subject: str = ""
    verdicts: list[str] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)  # what would void the verdicts
    problems: list[Problem] | None = None
    undecided: list[str] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    method: list[str] = field(default_factory=list)
    commands: list[str] = field(default_factory=list)

    def stored(self) -> dict[str, Any]:
        sections = [
            {**vars(each), "results": [result.stored() for result in each.results]} for each in self.sections
        ]
        problems = None if self.problems is None else [asdict(each) for each in self.problems]
        return {**vars(self), "sections": sections, "problems": problems}

    @classmethod
    def restored(cls, stored: dict[str, Any]) -> "Page":
        sections = [
            Section(**{**each, "results": list(map(Result.restored, each["results"]))})
            for each in stored["sections"]
        ]
        problems = None if stored["problems"] is None else [Problem(**each) for each in stored["problems"]]
        return cls(**{**stored, "sections": sections, "problems": problems})


METHOD = (
    "Every figure comes from games played by computer strategies. Intervals are 95%, widened so that all those "
    "of one table hold together. They measure chance alone: not a misread rule, and not the deals and table talk "
    "that people bring.",
    "A verdict is balanced when every interval lies inside the band, unbalanced when one lies wholly outside it, "
    "and otherwise undecided. Changes and cards are tested on pairs of games with the same dice and shuffles. A "
    "fix is searched on one seed, picked on a second, and reported from a third, with all the fixes in place.",
    "Each verdict and fix is tried again at other levels of skill, at other player counts, under the other reading "
    "of each ruling, and with each stand-in at both ends of its range. A verdict flips when it changes, or favours "
    "somebody else. It rests on a condition that flips it, or that clearly changes its size by over a half.",
)


def page_of(result: Result, title: str) -> Page:
    """A designer's report is its own page. An experiment has a section for each study, after any such report."""
    if "page" in result.kept:
        page = Page.restored(result.kept["page"])
        page.commands = [result.command]
        return page
    stored = result.kept.get("studies")
    studies = {name: Result.restored(each) for name, each in stored.items()} if stored else {title: result}
    lead = next((name for name, each in studies.items() if "page" in each.kept), None)
    page = (
        page_of(studies.pop(lead), title)
        if lead
        else Page(result.data.get("title", title), method=list(METHOD))
    )
    if not lead:
        page.verdicts = [each.finding for each in studies.values()]
        page.caveats = list(dict.fromkeys(note for each in studies.values() for note in each.notes))
    for name, each in studies.items():
        heading = name.partition(". ")[2] if stored else name
        page.sections += page_of(each, name).sections if "page" in each.kept else [Section(heading, [each])]
    if stored and result.sheets["expectations"].rows:
        page.sections.append(Section("Expectations", [Result(result.finding, sheets=result.sheets)]))
    page.commands = list(dict.fromkeys([*page.commands, *(each.command for each in studies.values())]))
    return page

"""The first day's announcements as a referee types them: `train up 30$ armoured`, `lockpick`, `recruit`."""

import re
from collections.abc import Sequence

from sim.games.train.forum.lines import bare, pattern, quoted, tidy, whole
from sim.games.train.forum.marks import unmarked
from sim.games.train.rules import MAX_CARGO, MAX_TRAINS
from sim.games.train.table import Train
from sim.kit import InputError

_SPELLINGS = {
    "train": "train vlak",
    "up": "up upward upwards nahoru",
    "down": "down downward downwards dolu",
    "armoured": "armoured armored obrneny pancerovy",
    "guarded": "guarded hlidany strezeny",
    "lockpick": "lockpick paklic kasar",
    "recruit": "recruit rekrut bandita",
}
_MEANINGS = {word: meaning for meaning, words in _SPELLINGS.items() for word in words.split()}
_CARGO = pattern(r"([0-9]{1,18})([$g])")
_FORMS = "write 'train up 30$', 'train down 20G armoured guarded', 'lockpick' or 'recruit'"


def read_announcements(g: Train, lines: Sequence[str]) -> None:
    """What the lines do not announce is not there today. With no lines, the day is drawn as usual."""
    if not lines:
        return
    g.trains = 0
    g.lockpick_on_offer = g.recruit_on_offer = False
    for line in lines:
        try:
            _announce(g, line)
        except InputError as error:
            raise InputError(f"the announcement {quoted(line)}: {error}") from None
    if not g.trains:
        raise InputError("the announcements have no train; add one, such as 'train up 30$'")
    g.announcements_posted = True


def _announce(g: Train, line: str) -> None:
    joined = re.sub(r"(?<=[0-9]) (?=\$|g\b)", "", bare(unmarked(tidy(line))))
    words = [_MEANINGS.get(word, word) for word in re.findall("[^ ,;:]+", joined)]
    if words in (["lockpick"], ["recruit"]):
        if getattr(g, f"{words[0]}_on_offer"):
            raise InputError("it is given twice")
        setattr(g, f"{words[0]}_on_offer", True)
    elif "train" in words:
        _announce_train(g, words)
    else:
        raise InputError(_FORMS)


def _announce_train(g: Train, words: list[str]) -> None:
    cargoes = [found for word in words if (found := _CARGO.fullmatch(word))]
    for word in words:
        if word not in ("train", "up", "down", "armoured", "guarded") and not _CARGO.fullmatch(word):
            raise InputError(f"{quoted(word)} says nothing of a train; {_FORMS}")
    if len(cargoes) != 1 or ("up" in words) == ("down" in words) or len(set(words)) < len(words):
        raise InputError(f"a train has one direction, one cargo and each defence at most once; {_FORMS}")
    if g.trains == MAX_TRAINS:
        raise InputError(f"a day has at most {MAX_TRAINS} trains")
    train = g.trains
    g.cargo[train] = whole(cargoes[0][1], "a cargo", 1, MAX_CARGO)
    g.carries_gold[train] = cargoes[0][2] == "g"
    g.upward[train] = "up" in words
    g.armoured[train] = "armoured" in words
    g.guarded[train] = "guarded" in words
    g.trains += 1

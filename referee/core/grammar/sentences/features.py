"""What the models see of a line. Names are masked, and a move is known only by its English verb."""

from collections.abc import Container, Iterator, Sequence
from itertools import pairwise

from referee.core.grammar.sentences.english import JOINTS, MENTIONS, Role, ending_of
from referee.core.grammar.sentences.tokens import Token
from referee.core.grammar.sentences.ways import Sentence, Stretch, Way
from referee.core.values.text import Words

_SKIPPED = (Role.GLUE, Role.OWNER, Role.ORDINAL)


def of_words(words: Words, kinds: Sequence[str]) -> list[str]:
    """Return a line's features for the gate. `kinds` has N for a name, and V for a verb."""
    masked = ["N" if kind == "N" else word for word, kind in zip(words, kinds, strict=True)]
    counts = f"N{min(kinds.count('N'), 3)} V{min(kinds.count('V'), 2)}"
    length = f"length {min(len(words), 8)}"
    return [*{"", counts, length, f"{counts} {length}", *_grams(masked, 2), *_grams(kinds, 2)}]


def of_talk(sentence: Sentence) -> list[str]:
    """Return the ranker's features for taking a whole line as talk."""
    words = [_masked(token) for token in sentence.tokens]
    roles = [_kind(token) for token in sentence.tokens]
    return [f"talk {gram}" for gram in {*_grams(words, 2), *_grams(roles, 2)}]


def of_remark(sentence: Sentence, clause: range) -> list[str]:
    """Return the ranker's features for taking one clause as a remark beside a move."""
    tokens, verbs = sentence.tokens, sentence.position.open_verbs
    kinds = [_name_kind(sentence, t) for t in (tokens[at] for at in clause) if t.role in MENTIONS]
    kinds += ["verb" for at in clause if tokens[at].senses & verbs]
    joint = _masked(tokens[clause.start - 1]) if clause.start else "^"
    return [f"remark {each}" for each in (f"after {joint}", f"{kinds[:3]}", *kinds)]


def of_clause(stretch: Stretch, clause: range) -> list[str]:
    """Return the ranker's features for the words of one clause as part of a move."""
    found, is_bare = of_senses(stretch, clause), not stretch.form.fields
    tokens = stretch.tokens[clause.start : clause.stop]
    for token in (token for token in tokens if token.role not in MENTIONS):
        found += [f"in {token.text}", f"{_relation(stretch, token)} bare={is_bare}"]
    found += _grams([_relation(stretch, token) for token in tokens], 3)
    words = [
        "V" + ending_of(t.text) if t.senses & stretch.words.verbs else _masked(t) for t in tokens
    ]
    found += [f"in {one} {other}" for one, other in pairwise(["^", *words, "$"])]
    return found


def of_senses(stretch: Stretch, places: range) -> list[str]:
    """Return the features by which the ranker learns other words for a move's verb."""
    tokens = stretch.tokens[places.start : places.stop]
    texts = (token.text for token in tokens if token.role not in MENTIONS)
    words = [text.removesuffix(ending_of(text)).removesuffix("e") for text in texts]
    if not stretch.form.fields:
        words += map(" ".join, pairwise(["^", *map(_masked, tokens), "$"]))
    return [f"{sense}: {word}" for sense in _senses(stretch) for word in words]


def of_stretch(stretch: Stretch) -> list[str]:
    """Return the ranker's features for a run of clauses being one move of a form."""
    tokens, places, position = stretch.tokens, stretch.places, stretch.position
    verb, shape = stretch.verb, _shape(stretch)
    rank = min(position.open.index(stretch.form.move), 2) if stretch.is_open else "closed"
    before = _masked(tokens[places.start - 1]) if places.start else "^"
    after = _masked(tokens[places.stop]) if places.stop < len(tokens) else "$"
    found = [f"{verb} {shape}", f"{verb} rank {rank} of {min(len(position.open), 3)}"]
    found += [f"rank {rank} after {before}", f"{verb} after {before}", f"before {after}"]
    found += [f"{min(len(stretch.verbs), 3)} verbs bare={not stretch.form.fields}"]
    found += [f"over {tokens[at].text} {shape}" for at in places if tokens[at].role in JOINTS]
    for side, rest in (("behind", tokens[: places.start]), ("ahead", tokens[places.stop :])):
        nearest = rest[:4] if side == "ahead" else rest[-4:]
        found += {f"{side} {each}" for t in rest for each in (t.role, _masked(t))}
        found += [
            f"{side} {min(len(rest), 8) // 2}",
            *(f"{side} near {g}" for g in _grams([_masked(t) for t in nearest], 2)),
        ]
    strange = sum(tokens[at].role is Role.UNKNOWN for at in places)
    found += [f"{verb} {each} with {min(strange, 5)} unknown" for each in ("", shape)]
    is_negated = any(tokens[at].role is Role.NEGATION for at in places)
    has_rival = any(_relation(stretch, tokens[at]).startswith("rival") for at in places)
    for sense in (*_senses(stretch), "any"):
        found += [f"{sense}: {verb} negated={is_negated} rival={has_rival}"]
    return found


def of_mention(stretch: Stretch, at: int, field: str | None) -> list[str]:
    """Return the ranker's features for giving a mention to a field, or with `None` to no field."""
    token, role = stretch.tokens[at], role_of(stretch, field)
    before, after = _beside(stretch, at, -1), _beside(stretch, at, 1)
    side = ("before" if at < stretch.verbs[0] else "after") if stretch.verbs else "no verb"
    kind = _name_kind(stretch.sentence, token)
    offers = [stretch.offers(f.name, token) for f in stretch.form.fields if field in (None, f.name)]
    fit = "offered" if any(offers) else "unseen" if None in offers else "foreign"
    owners = {option.owner for option in token.among(stretch.position.pieces)}
    if fit != "offered" or field is None:  # Whose it is must not steer a move from being illegal.
        fit += " mine" if stretch.position.seat in owners else " theirs" if owners else ""
    facts = [kind, fit, side, f"{kind} {fit}", f"{fit} {side}", f"known={stretch.is_known(token)}"]
    facts += [f"plural={token.is_plural}", f"verb={stretch.verb} {fit}"]
    for place, other in (("after", before), ("before", after)):
        word, relation = (_masked(other), _relation(stretch, other)) if other else ("$", "$")
        facts += [f"{place} {word}", f"{place} {relation}", f"{side} {place} {relation}"]
    return [f"{role} {fact}" for fact in facts]


def of_way(way: Way) -> list[str]:
    """Return the ranker's features for which fields a way fills, and in which order."""
    stretch, verb = way.stretch, way.stretch.verb
    marks = {at: role_of(stretch, name) for name, places in way.slots.items() for at in places}
    order = [mark for _, mark in sorted(({at: "V" for at in stretch.verbs[:1]} | marks).items())]
    fields = (field for field in stretch.form.fields if field.name not in way.slots)
    missing = [f"no {role_of(stretch, field.name)}" for field in fields]
    found = [f"{each} {more}" for each in missing for more in ("", verb, *_senses(stretch))]
    found += [f"order {gram}" for gram in _grams(order, 3)]
    used = [stretch.tokens[at] for at in marks]
    repeats = (at for at in way.left_out() if any(stretch.tokens[at].is_same(t) for t in used))
    return [*found, f"{verb} with {min(len(marks), 3)}", *("repeated" for _ in repeats)]


def of_parse(sentence: Sentence, ways: Sequence[Way], common: Container[str]) -> list[str]:
    """Return the judge's features for the words of a line, as its best parse takes them."""
    words = [_masked(token) for token in sentence.tokens]
    kinds = [_kind(token) for token in sentence.tokens]
    zones = ["before" if at < ways[0].stretch.places.start else "after" for at in range(len(words))]
    found = [f"{min(len(ways), 3)} moves"]
    for way in ways:
        stretch = way.stretch
        for at in stretch.places:
            zones[at], kinds[at] = "in", _relation(stretch, sentence.tokens[at])
        for at in stretch.verbs:
            words[at] = f"V{ending_of(words[at])}" if stretch.form.fields else words[at]
        for name, places in way.slots.items():
            for at in places:
                words[at] = kinds[at] = role_of(stretch, name)
        found += [*of_stretch(stretch), *of_way(way)]
        found += [f"out {_name_kind(sentence, sentence.tokens[at])}" for at in way.left_out()]
    for zone in ("before", "in", "after"):
        own = [at for at, each in enumerate(zones) if each == zone]
        grams = [*_grams([words[at] for at in own], 3), *_grams([kinds[at] for at in own], 3)]
        strange = [at for at in own if kinds[at].startswith(Role.UNKNOWN)]
        grams += [f"{min(len(strange), 6)} unknown", f"{min(len(own), 12)} words"]
        grams += ["rare" for at in strange if words[at] not in common]
        found += [f"{zone} {gram}" for gram in grams]
    return [*{*found, *words}]


def role_of(stretch: Stretch, name: str | None) -> str:
    """Return a field's part in its move, in terms that suit any game."""
    if name is None:
        return "NONE"
    words, field = stretch.words, stretch.form.field_named[name]
    offered = stretch.position.offered(stretch.form, name)
    is_piece = offered and next(iter(offered.values()))[0].owner is not None
    role = {words.doer: "DOER", words.object: "TARGET" if is_piece else "THING"}.get(name, "OTHER")
    if name in words.amounts:
        return "EXTRA" if field.optional else "AMOUNT"
    return role if field.domain.is_single else f"{role}S"


def _shape(stretch: Stretch) -> str:
    return "+".join(role_of(stretch, field.name) for field in stretch.form.fields[:2]) or "bare"


def _senses(stretch: Stretch) -> list[str]:
    """Return what kind of move it is: its verb, and whether it is what a timeout would play."""
    sense = stretch.form.verb if stretch.form.fields else f"{stretch.form.verb}!"
    return [sense, "default"] if stretch.is_default else [sense]


def _relation(stretch: Stretch, token: Token) -> str:
    """Return what a word is to a form: its verb, one of its other words, or only English."""
    words = stretch.words
    if token.role in MENTIONS or not token.senses:
        return _kind(token)
    kinds = {"keyword": words.keywords, "sure": words.sure, "maybe": words.maybe}
    kinds |= {"filler": words.known, "rival": frozenset(stretch.position.open_verbs)}
    kind = next((kind for kind, senses in kinds.items() if token.senses & senses), "foreign")
    return f"{kind}-{_kind(token)}"


def _kind(token: Token) -> str:
    is_open_class = token.role in (Role.UNKNOWN, Role.GAME)
    return token.role + (ending_of(token.text.split()[0]) if is_open_class else "")


def _name_kind(sentence: Sentence, token: Token) -> str:
    if token.role is not Role.NAME:
        return token.role
    if not token.names or token.names[0] in sentence.position.table.names:
        return "player"
    return "typo" if token.is_typo else "part" if token.is_part else "name"


def _masked(token: Token) -> str:
    return token.role.upper() if token.role in (Role.NAME, Role.NUMBER) else token.text


def _beside(stretch: Stretch, at: int, step: int) -> Token | None:
    """Return the nearest word on one side of a place that is more than an article or an owner."""
    places = range(at + step, stretch.places.stop if step > 0 else stretch.places.start - 1, step)
    tokens = (stretch.tokens[place] for place in places)
    return next(
        (t for t in tokens if t.role not in _SKIPPED or t.senses & stretch.words.verbs), None
    )


def _grams(words: Words, longest: int) -> Iterator[str]:
    """Yield each word, and each run of up to `longest`, with marks for the start and the end."""
    yield from words
    marked = ["^", *words, "$"]
    for length in range(2, longest + 1):
        yield from (" ".join(marked[at : at + length]) for at in range(len(marked) - length + 1))

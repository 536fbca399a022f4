"""What the models see of a line. Names are masked, and a move is known only by its English verb."""

from collections.abc import Iterator, Sequence

from referee.core.grammar.sentences.english import JOINTS, MENTIONS
from referee.core.grammar.sentences.tokens import Token
from referee.core.grammar.sentences.ways import Sentence, Stretch, Way
from referee.core.values.word_endings import ending_of


def of_talk(sentence: Sentence) -> list[str]:
    """Return the ranker's features for taking a whole line as talk."""
    words, kinds = list(map(_masked, sentence.tokens)), list(map(_kind, sentence.tokens))
    return [f"talk {gram}" for gram in {*grams(words, 2), *grams(kinds, 2)}]


def of_remark(sentence: Sentence, clause: range) -> list[str]:
    """Return the ranker's features for taking one clause as a remark beside a move."""
    tokens = sentence.tokens[clause.start : clause.stop]
    kinds = [_name_kind(sentence, token) for token in tokens if token.role in MENTIONS]
    kinds += ["verb" for token in tokens if token.senses & sentence.position.open_verbs]
    joint = _word_at(sentence.tokens, clause.start - 1)
    return [f"remark {each}" for each in (f"after {joint}", f"{kinds[:3]}", *kinds)]


def of_clause(stretch: Stretch, clause: range) -> list[str]:
    """Return the ranker's features for the words of one clause as part of a move."""
    tokens = stretch.tokens[clause.start : clause.stop]
    relations = [_relation(stretch, token) for token in tokens]
    found = [f"in {gram}" for gram in grams([_in_move(stretch, token) for token in tokens], 2)]
    found += [f"{relation} bare={not stretch.form.fields}" for relation in relations]
    return [*found, *grams(relations, 3), *of_senses(stretch, clause)]


def of_senses(stretch: Stretch, places: range) -> list[str]:
    """Return the features by which the ranker learns other words for a move's verb."""
    tokens = stretch.tokens[places.start : places.stop]
    texts = (token.text for token in tokens if token.role not in MENTIONS)
    words = [text.removesuffix(ending_of(text)).removesuffix("e") for text in texts]
    words += [] if stretch.form.fields else grams(list(map(_masked, tokens)), 2)
    return [f"{sense}: {word}" for sense in _senses(stretch) for word in words]


def of_stretch(stretch: Stretch) -> list[str]:
    """Return the ranker's features for a run of clauses being one move of a form."""
    places, open_moves, verb = stretch.places, stretch.position.open, _verb(stretch)
    tokens = stretch.tokens[places.start : places.stop]
    shape = "+".join(_role(stretch, field.name) for field in stretch.form.fields[:2])
    rank = min(open_moves.index(stretch.form.move), 2) if stretch.is_open else 2
    before, after = (_word_at(stretch.tokens, at) for at in (places.start - 1, places.stop))
    unknown = min(sum(token.role == "unknown" for token in tokens), 5)
    is_negated = any(token.role == "negation" for token in tokens)
    has_rival = any(_relation(stretch, token).startswith("rival") for token in tokens)
    facts = [shape, f"rank {rank} of {min(len(open_moves), 3)}", f"after {before}"]
    found = [f"{verb} {fact}" for fact in (*facts, f"{unknown} unknown", f"{shape} {unknown}")]
    found += [f"rank {rank} after {before}", f"before {after}", f"{len(stretch.verbs[:3])} verbs"]
    found += [f"over {token.text} {shape}" for token in tokens if token.role in JOINTS]
    return found + [f"{s}: {verb} {is_negated} {has_rival}" for s in _senses(stretch)]


def of_mention(stretch: Stretch, at: int, field: str | None) -> list[str]:
    """Return the ranker's features for giving a mention to a field, or with `None` to no field."""
    token, kind = stretch.tokens[at], _name_kind(stretch.sentence, stretch.tokens[at])
    side = ("before" if at < stretch.verbs[0] else "after") if stretch.verbs else "no verb"
    fields = [field] if field else stretch.form.field_named
    offers = [stretch.offers(name, token) for name in fields]
    fit = "offered" if any(offers) else "unseen" if None in offers else "foreign"
    if fit != "offered" or field is None:  # Whose it is must not steer a move from being illegal.
        fit += str({o.owner == stretch.position.seat for o in token.among(stretch.position.pieces)})
    facts = [kind, fit, side, f"{kind} {fit}", f"{fit} {side}", f"{_verb(stretch)} {fit}"]
    offered = stretch.position.offers.get((stretch.form, field or ""), {})
    facts += [f"{kind} implied" for option in token.among(offered)[:1] if option.implied]
    facts += [f"known={stretch.is_known(token)}", f"plural={token.is_plural}"]
    places = [p for p in stretch.places if stretch.tokens[p].role not in ("glue", "owner")]
    earlier, later = [p for p in places if p < at], [p for p in places if p > at]
    for place, others in (("after", earlier[-1:]), ("before", later[:1])):
        near = [stretch.tokens[other] for other in others]
        word, relation = (_masked(near[0]), _relation(stretch, near[0])) if near else ("$", "$")
        facts += [f"{place} {word}", f"{place} {relation}", f"{side} {place} {relation}"]
    return [f"{_role(stretch, field) if field else 'NONE'} {fact}" for fact in facts]


def of_way(way: Way) -> list[str]:
    """Return the ranker's features for which fields a way fills, and in which order."""
    stretch, verb, tokens = way.stretch, _verb(way.stretch), way.stretch.tokens
    roles = {at: _role(stretch, name) for name, places in way.slots.items() for at in places}
    order = [role for _, role in sorted((dict.fromkeys(stretch.verbs[:1], "V") | roles).items())]
    missing = [_role(stretch, name) for name in stretch.form.field_named if name not in way.slots]
    found = [f"no {role} {more}" for role in missing for more in (verb, *_senses(stretch))]
    found += [f"order {gram}" for gram in grams(order, 3)]
    left_out = (tokens[at] for at in stretch.mentions if at not in roles)
    found += ["repeated" for token in left_out if any(token.is_same(tokens[at]) for at in roles)]
    return [*found, f"{verb} with {min(len(roles), 3)} and {len(missing)} missing"]


def of_parse(ways: Sequence[Way]) -> list[str]:
    """Return the judge's features for the words of a line, as its best parse takes them."""
    tokens, start = ways[0].stretch.tokens, ways[0].stretch.places.start
    zones = ["before"] * start + ["after"] * (len(tokens) - start)
    rows = list(zip(zones, map(_masked, tokens), map(_kind, tokens), strict=True))
    found = [f"{min(len(ways), 3)} moves", *map(_masked, tokens)]
    for way in ways:
        stretch, found = way.stretch, [*found, *of_stretch(way.stretch), *of_way(way)]
        for at in stretch.places:
            rows[at] = "in", _in_move(stretch, tokens[at]), _relation(stretch, tokens[at])
        for name, at in ((name, at) for name, places in way.slots.items() for at in places):
            rows[at] = "in", _role(stretch, name), _role(stretch, name)
    for zone in ("before", "in", "after"):
        words, kinds = ([row[column] for row in rows if row[0] == zone] for column in (1, 2))
        sizes = f"{min(kinds.count('unknown'), 6)} unknown", f"{min(len(words), 12)} words"
        found += [f"{zone} {gram}" for gram in (*grams(words, 3), *grams(kinds, 3), *sizes)]
    return list(set(found))


def grams(words: Sequence[str], longest: int) -> Iterator[str]:
    """Yield each word, and each run of up to `longest`, with marks for the start and the end."""
    yield from words
    marked = ["^", *words, "$"]
    for length in range(2, longest + 1):
        yield from (" ".join(marked[at : at + length]) for at in range(len(marked) - length + 1))


def _role(stretch: Stretch, name: str) -> str:
    """Return a field's part in its move, in terms that suit any game."""
    words, field = stretch.words, stretch.form.field_named[name]
    if name in words.amounts:
        return "EXTRA" if field.optional else "AMOUNT"
    offered = stretch.position.offers.get((stretch.form, name))
    kind = "PIECE" if offered and next(iter(offered)) in stretch.position.pieces else "THING"
    role = "DOER" if name == words.doer else kind if name == words.object else f"OTHER {kind}"
    return role if field.domain.is_single else f"{role}S"


def _verb(stretch: Stretch) -> str:
    """Return how surely a move has its verb. Where no synonym is listed, to lack one says less."""
    return stretch.verb if stretch.words.sure else f"{stretch.verb} unlisted"


def _senses(stretch: Stretch) -> list[str]:
    """Return what kind of move it is: its verb, any verb, and perhaps what a timeout plays."""
    senses = [stretch.words.sense, "", "default" if stretch.is_default else ""]
    return [sense if stretch.form.fields else f"{sense}!" for sense in dict.fromkeys(senses)]


def _relation(stretch: Stretch, token: Token) -> str:
    """Return what a word is to a form: its verb, one of its other words, or only English."""
    if token.role in MENTIONS or not token.senses:
        return _kind(token)
    words, rivals = stretch.words, stretch.position.open_verbs
    kinds = {"key": words.keywords, "verb": words.verbs, "filler": words.known, "rival": rivals}
    return next((kind for kind in kinds if token.senses & kinds[kind]), "closed") + _kind(token)


def _in_move(stretch: Stretch, token: Token) -> str:
    is_verb = token.senses & stretch.words.verbs and stretch.form.fields
    return f"V{ending_of(token.text)}" if is_verb else _masked(token)


def _kind(token: Token) -> str:
    is_open_class = token.role in ("unknown", "game")
    return token.role + (ending_of(token.text.split()[0]) if is_open_class else "")


def _name_kind(sentence: Sentence, token: Token) -> str:
    is_player = not token.names or token.names[0] in sentence.position.table.names
    return token.role if token.role != "name" else "player" if is_player else token.spelling


def _masked(token: Token) -> str:
    return token.role.upper() if token.role in ("name", "number") else token.text


def _word_at(tokens: Sequence[Token], at: int) -> str:
    return _masked(tokens[at]) if 0 <= at < len(tokens) else "$"

"""Turns the parsed sentences of a card into SCCG's own effects and passives, or declines them.

They are made as a TOML file would give them, so that the same checks apply.
"""

from collections.abc import Iterator, Sequence
from typing import Any, get_args

from referee import Phrase, Unclear
from sccg.categories import Alliance

Data = dict[str, Any]
Part = tuple[str, Any]
"""A key of a card, and its value. `effects` and `passives` come an item at a time."""

_ATTACKS = ("enemy", "all-enemies")
_HARMFUL = ("damage", "paralyse", "drain", "poison")
_USUAL_TARGETS = {"regain": "self", "damage": "enemy"}
_FLAGS = {"boost": "boostable", "charge": "charging"}


def _need(condition: object) -> None:
    if not condition:
        raise Unclear


def _inner(phrase: Phrase, name: str) -> Phrase:
    if (inner := phrase.one(name)) is None:
        raise Unclear
    return inner


def action_keys(parts: Sequence[Part]) -> Data:
    keys = {key: value for key, value in parts if key not in ("effects", "leech")}
    effects = [dict(value) for key, value in parts if key == "effects"]
    for effect in effects:
        if effect["do"] == "damage" and (leech := dict(parts).get("leech")):
            effect["leech-percent"] = leech
    return keys | {"effects": effects}


def passive_keys(parts: Sequence[Part]) -> Data:
    keys = {key: value for key, value in parts if key != "passives"}
    return keys | {"passives": [value for key, value in parts if key == "passives"]}


# Powers, items and spells


def action_parts(sentence: Phrase, earlier: Sequence[Part], element: str) -> list[Part]:
    """Return what a sentence adds to a power, an item or a spell, which has one target."""
    parts, clauses = list(earlier), sentence.each("clause")
    if aim := sentence.one("aim"):
        parts.append(("target", _target(_inner(aim, "whom"), None)))
    chance = sentence.one("chance")
    _need(not (chance and clauses[1:]))  # Each effect has its own roll.
    for clause in clauses:
        own = _merged_chance(chance, clause.one("chance"))
        made = list(_action_clause(clause, dict(parts), element))
        _need(not own or sum(key == "effects" for key, _ in made) == 1)
        _need(not own or all(key in ("effects", "target", "element") for key, _ in made))
        for key, value in made:
            _need(key == "effects" or dict(parts).get(key, value) == value)
            parts.append((key, value | own if key == "effects" else value))
    return parts[len(earlier) :]


def _merged_chance(*chances: Phrase | None) -> Data:
    given = [chance.take("percent") for chance in chances if chance]
    _need(len(given) < 2)
    return {"chance": given[0]} if given else {}


def _action_clause(clause: Phrase, so_far: Data, element: str) -> Iterator[Part]:
    verb, doer = clause.take("verb"), clause.one("doer")
    _need(not doer or _is_itself(_inner(doer, "whom")))
    if verb in _FLAGS:
        _need(clause.take("stat", "sp") == "sp")
        clause.take("self")
        yield _FLAGS[verb], True
    elif verb in ("restrict", "narrow"):
        clause.take("self")
        yield f"{'user' if verb == 'restrict' else 'target'}-must-be", _fit(clause)
    elif verb == "leech":
        _need(clause.take("self") and clause.take("stat") == "hp")
        yield "leech", clause.take("percent")
    elif verb == "choose":
        _need("target" not in so_far)
        yield "target", _target(_inner(clause, "whom"), None)
    elif verb == "feed":
        _need(clause.take("self") and so_far.get("effects", {}).get("do") == "damage")
        yield "leech", 100
    elif verb != "nothing":
        yield from _aimed(verb, clause, so_far, element)


def _aimed(verb: str, clause: Phrase, so_far: Data, element: str) -> Iterator[Part]:
    """Yield a clause's effects, with the target and the element that it gives its card."""
    wholes, on_user, target = clause.each("whom"), clause.one("on_user"), so_far.get("target")
    _need(len(wholes) < 2)
    whom = wholes[0] if wholes else None
    is_user = bool(on_user and on_user.take("self")) or bool(whom and _is_itself(whom))
    if is_user and verb in ("lose", "damage") and (recoil := _recoil(verb, clause)):
        yield "recoil", recoil
        return
    effects = _effects(verb, clause)
    is_harmful = effects[0]["do"] in _HARMFUL
    if verb in ("damage", "siphon") and (named := clause.take("element")):
        _need(element in ("", named))
        yield "element", named
    if verb == "siphon":
        yield "leech", 100
    if is_user and (target not in (None, "self") or is_harmful):
        _need(target)
        effects = [effect | {"on": "user"} for effect in effects]
    elif is_user:
        yield "target", "self"
    elif whom and whom.take("is") is None and not _is_the_target(whom, target):
        yield from _fit_of_target(whom)
        named = _target(whom, None if verb == "strip" else is_harmful)
        # A second choice may be of someone else.
        _need(target is None or (target == named and named.startswith("all-")))
        yield "target", named
    else:
        # With no target named, a gain beside an attack is the user's, and anything else is unclear.
        _need(target or (whom is None and verb in _USUAL_TARGETS))
        if target is None:
            yield "target", (target := _USUAL_TARGETS[verb])
        _need(is_harmful == (target in _ATTACKS) or verb == "strip")
    yield from (("effects", effect) for effect in effects)


def _fit_of_target(whom: Phrase) -> Iterator[Part]:
    if fit := _fit_of_noun(_inner(whom, "noun"), whom.one("filter")):
        _need("name" not in fit)
        yield "target-must-be", fit


def _is_itself(whom: Phrase) -> bool:
    is_itself = "self" in whom or ("is" in whom and whom.take("is") == "self")
    return is_itself and bool(whom.take("is")) and whom.take("self", True)


def _is_the_target(whom: Phrase, target: str | None) -> bool:
    """Return whether some words are `the target` or `that character`, and there is such a one."""
    nouns = whom.each("noun")
    if not target or len(nouns) != 1 or "count" in whom or "side" in whom:
        return False
    is_target = nouns[0].take("anyone") or (whom.take("which") == "that" and _plain(nouns[0]))
    return bool(is_target)


def _plain(noun: Phrase) -> bool:
    noun.take("is_plural")
    meanings = (noun.take("noun"), noun.take("nouns"))
    return "" in meanings or any(noun.take(word) for word in ("anyone", "enemy", "ally"))


def _target(whom: Phrase, is_harmful: bool | None) -> str:
    """Return a card's `target`. Where no side is named, its effect tells which."""
    if _is_itself(whom):
        return "self"
    noun, count = _inner(whom, "noun"), whom.take("count")
    _need(_plain(noun))
    sides = {whom.take("side"), noun.take("enemy") and "enemy", noun.take("ally") and "allied"}
    sides -= {None}
    is_many = count == "all" or (not count and ("nouns" in noun or "many" in _numbers(noun)))
    _need(len(sides) < 2 and "theirs" not in sides and (sides or not is_many))
    _need(is_many or count or whom.take("is_chosen") or "anyone" in noun)
    whom.take("is_chosen")
    _need(sides or is_harmful is not None)
    side = sides.pop() if sides else "enemy" if is_harmful else "allied"
    if whom.take("is_dead"):
        _need(side != "enemy" and not is_many)
        return "dead-ally"
    if is_many:
        return "all-enemies" if side == "enemy" else "all-allies"
    return {"enemy": "enemy", "own": "own", "allied": "ally"}[side]


def _numbers(noun: Phrase) -> tuple[Any, ...]:
    return noun.take("enemy"), noun.take("ally")


def _recoil(verb: str, clause: Phrase) -> int:
    if verb == "damage":
        return int(_inner(clause, "amount").take("number", 0))
    gains = clause.each("gain")
    return int(gains[0].take("number", 0)) if [g.take("stat") for g in gains] == ["hp"] else 0


def _effects(verb: str, clause: Phrase) -> list[Data]:
    rounding = {"round-up": True} if clause.one("rounding") else {}
    match verb:
        case "damage":
            return [{"do": "damage"} | _damage(clause) | rounding | _otherwise(clause)]
        case "siphon":
            _need(clause.take("stat") == "hp" and clause.take("self"))
            return [{"do": "damage", "amount": clause.take("number")}]
        case "heal" | "regain":
            return [{"do": "heal"} | _gains(clause, "hp", "mp", "hp-percent") | rounding]
        case "mend":
            _need(clause.take("stat", "hp") == "hp")
            return [{"do": "heal", "hp-percent": 100}]
        case "revive":
            speed = clause.one("full_speed")
            _need(not speed or speed.take("stat") == "sp")
            full = {"full-sp": True} if speed else {}
            return [{"do": "revive"} | _gains(clause, "hp", "hp-percent") | full | rounding]
        case "lose":
            return [{"do": "drain"} | _gains(clause, "mp", "ap", "sp") | _turns(clause)]
        case "give" | "get" | "have":
            _need(verb != "have" or "span" in clause)
            return [_gift(clause)]
        case "stun":
            return [{"do": "paralyse"} | _turns(clause)]
        case "poison":
            _need(clause.take("stat", "hp") == "hp" and clause.take("is_repeated"))
            return [{"do": "poison", "amount": clause.take("number")} | _turns(clause)]
        case "guard":
            return [{"do": "shield"} | _share(clause) | _duration(clause)]
        case "armour":
            return [{"do": "shield", "amount": clause.take("number")} | _span(clause)]
        case "cure":
            return [_cure(clause)]
        case "strip":
            return [{"do": "unequip"}]
    raise Unclear


def _damage(clause: Phrase) -> Data:
    shares = {(None, None): "amount", ("user", "ap"): "ap-percent", ("target", "hp"): "hp-percent"}
    found: Data = {}
    for amount in clause.each("amount"):
        key = shares.get((amount.take("of"), amount.take("stat")), "")
        _need(key and key not in found)
        found[key] = amount.take("number") or amount.take("percent", 100)
    return found


def _otherwise(clause: Phrase) -> Data:
    case = clause.one("otherwise")
    if case is None:
        return {}
    _need(case.take("stat", "hp") == "hp" and [*_damage(clause)] == ["amount"])
    health = {"low": "below-half", "full": "full"}.get(case.take("health"))
    fit = {"health": health} if health else {"target": _fit(case)}
    return {"otherwise": {"amount": case.take("number")} | fit}


def _gains(clause: Phrase, *allowed: str) -> Data:
    found: Data = {}
    for gain in clause.each("gain"):
        portion, stat = gain.one("portion"), gain.take("stat", "hp")
        key = f"{stat}-percent" if portion else stat
        _need(key in allowed and key not in found)
        found[key] = portion.take("percent") if portion else gain.take("number")
    return found


def _gift(clause: Phrase) -> Data:
    """Return what `gets +2 AP`, `gets -2 AP` or `gains 5 HP` does."""
    bonus = _inner(clause, "bonus")
    stat, signed, plain = bonus.take("stat"), bonus.take("signed"), bonus.take("number")
    if stat == "ap":
        amount = signed or plain
        return {"do": "strengthen" if amount > 0 else "drain", "ap": abs(amount)} | _turns(clause)
    _need(stat in ("hp", "mp") and plain)
    return {"do": "heal", stat: plain}


def _turns(clause: Phrase) -> Data:
    span = clause.one("span")
    if span is None:
        return {}
    # A gain that lasts for one of its player's turns ends with this one.
    is_gain = clause.take("verb") in ("give", "get", "have") and "-" not in str(_signs(clause))
    until = span.take("until")
    if until in ("cured", "ever"):
        _need(clause.take("verb") in (("poison",) if until == "cured" else ("give", "get", "lose")))
        return {}
    _need(until == "count" or (until == "end") == is_gain)
    return {"turns": _inner(span, "turns").take("number") if until == "count" else 1}


def _signs(clause: Phrase) -> list[int]:
    return [bonus.take("signed", 0) for bonus in clause.each("bonus")]


def _share(clause: Phrase) -> Data:
    element = clause.take("element")
    return {"percent": clause.take("percent", 100)} | ({"element": element} if element else {})


def _duration(clause: Phrase) -> Data:
    number = (clause.one("hits") or clause).take("number")
    return _span(clause, {"hits": number} if number else {})


def _span(clause: Phrase, so_far: Data | None = None) -> Data:
    """Return the `hits` and `turns` for which a shield lasts."""
    span, found = clause.one("span"), dict(so_far or {})
    if span and span.take("until") == "next":
        found["turns"] = 1
    for unit in ("hits", "turns"):
        if span and (count := span.one(unit)):
            found[unit] = count.take("number")
    _need(found and (not span or span.take("until") in ("next", "count")))
    return found


def _cure(clause: Phrase) -> Data:
    ailments = clause.each("ailment")
    _need(all(each.take("stat", "ap") == "ap" for each in ailments))
    only = [each.take("ailment").replace("lost", "lost-ap") for each in ailments]
    return {"do": "cure"} | ({"only": only} if len(set(only)) < 3 and "all" not in only else {})


# Notes and equipment


def passive_parts(sentence: Phrase, earlier: Sequence[Part]) -> list[Part]:
    """Return what a sentence adds to a character's notes, or to a piece of equipment."""
    clauses, tail = sentence.each("clause"), sentence.one("tail")
    _need(not (tail and clauses[1:]))
    trigger = sentence.one("trigger") or (tail and tail.one("trigger"))
    if trigger and trigger.take("when") == "struck":
        return [("passives", _thorns(trigger, clauses))]
    if trigger:
        _need(trigger.take("when") == "start" and _inner(trigger, "turn").take("whose") == "own")
    parts: list[Part] = []
    reach: Data = {}
    for clause in clauses:
        verb = clause.take("verb")
        if verb == "restrict":
            clause.take("self")
            parts.append(("user-must-be", _fit(clause)))
        elif verb != "nothing":
            # In `Your allies have +1 AP and no fire damage`, the second part has no subject.
            _need("whom" in clause or not reach.get("to") or "given" in clauses[0])
            reach = _reach(clause)
            passives = _passives(verb, clause, bool(trigger))
            parts += [("passives", passive | reach) for passive in passives]
    return parts


def _thorns(trigger: Phrase, clauses: Sequence[Phrase]) -> Data:
    _need(_is_itself(_inner(trigger, "whom")) and len(clauses) == 1)
    clause = clauses[0]
    _need(_inner(_inner(clause, "whom"), "noun").take("attacker"))
    amount = clause.take("verb") in ("damage", "lose") and _recoil(clause.take("verb"), clause)
    _need(amount)
    return {"do": "thorns", "amount": amount}


def _reach(clause: Phrase) -> Data:
    """Return who gets a passive, and while who lives."""
    given, company, found = clause.one("given"), clause.one("company"), {}
    whom = _inner(given, "whom") if given else clause.one("whom")
    if whom and whom.take("is") in ("self", "it", "person"):
        whom.take("self")
    elif whom:
        noun, is_other = _inner(whom, "noun"), whom.take("is_other")
        is_ours = whom.take("side") in ("own", "allied") or noun.take("ally")
        # With no `other`, `your characters` would take in the holder too.
        _need(is_ours and (is_other or given or "ally" in noun) and whom.take("count") != "one")
        _need(given or "nouns" in noun or "many" in _numbers(noun) or "count" in whom)
        only = _fit_of_noun(noun, whom.one("filter"))
        found = {"to": "allies"} | ({"only": only} if only else {})
    if limit := clause.one("limit"):
        found["only"] = _fit(limit)
    if company and not _is_itself(ally := _inner(company, "whom")):
        _need(ally.take("side") in (None, "allied", "own") and ally.take("count") != "all")
        _inner(ally, "noun").take("is_plural")
        found["while-ally"] = _inner(ally, "noun").take("name")
        _need(found["while-ally"])
    return found


def _passives(verb: str, clause: Phrase, is_each_turn: bool) -> list[Data]:
    is_each_turn = bool(clause.take("is_repeated")) or is_each_turn
    _need(is_each_turn == (verb in ("regain", "heal")) or (is_each_turn and verb == "get"))
    match verb:
        case "regain" | "heal":
            return [{"do": "regenerate"} | _gains(clause, "hp", "mp")]
        case "get" if is_each_turn:
            gift = _gift(clause)
            _need(gift["do"] == "heal")
            return [gift | {"do": "regenerate"}]
        case "give" | "get" | "have":
            bonuses = clause.each("bonus")
            changes = {bonus.take("stat"): bonus.take("signed") for bonus in bonuses}
            _need(len(changes) == len(bonuses) and changes.keys() <= {"hp", "ap"})
            _need(all(changes.values()))
            for bonus in bonuses:
                bonus.take("is_maximum")
            return [{"do": "bonus"} | changes]
        case "guard" | "weaken":
            _need("element" in clause)
            return [{"do": "resist" if verb == "guard" else "weakness"} | _share(clause)]
        case "armour" | "thorns":
            _need(clause.take("stat", "hp") == "hp")
            return [{"do": verb, "amount": clause.take("number")}]
        case "steady":
            ailments = [
                a.take("ailment") for a in (*clause.each("ailment"), *clause.each("affliction"))
            ]
            _need(set(ailments) <= {"paralysis", "poison"})
            return [{"do": "steadfast", "against": ailment} for ailment in ailments]
        case "empower":
            amount, element = clause.take("number") or clause.take("signed"), clause.take("element")
            _need(clause.take("source") == "powers")
            return [{"do": "empower", "amount": amount} | ({"element": element} if element else {})]
    raise Unclear


# Restrictions


def _fit(phrase: Phrase) -> Data:
    """Return the restriction in words such as `Metal-class characters with fire powers`."""
    phrase.take("is_fit")
    _need(not phrase.take("nouns"))
    found = _restriction(phrase, phrase.take("name"), phrase.one("filter"))
    _need(found)
    return found


def _fit_of_noun(noun: Phrase, powers: Phrase | None) -> Data:
    label, name = noun.one("label"), noun.take("name")
    _need(_plain(noun) or name)
    return _restriction(label or Phrase({}), name, powers)


def _restriction(labels: Phrase, name: str | None, powers: Phrase | None) -> Data:
    found = {"name": name} if name else {}
    for label in filter(None, [labels.take("noun"), labels.take("element")]):
        key = "alliance" if label in get_args(Alliance) else "class"
        _need(key not in found)
        found[key] = "Lightning" if label == "electrical" else label
    return found | ({"element": powers.take("element")} if powers else {})

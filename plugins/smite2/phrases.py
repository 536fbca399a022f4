"""Turns the parsed sentences of a card into Smite 2's own effects, or declines them.

Effects are made as a TOML file would give them, so that the same checks apply.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from referee import Card, Cards, Phrase, Unclear
from smite2.card_types import Token
from smite2.effects import ABOUT_A_LIVING_UNIT, FULLY
from smite2.selectors import CHOSEN, GROUPS

Data = dict[str, Any]

_AIM = ("to", "only", "where")
_MOMENT = ("when", "about")
_HELD = ("aura", "discount", "surcharge", "empower")
_AS_KEYWORDS = {"pacify": "cannot-attack", "expose": "cannot-block", "hasten": "haste"}
_AS_KEYWORDS["quicken"] = "windfury"
_TOO_MANY = 9
"""More effects than a card can have."""
_UNTIL = {"end": "end-of-turn", "next": "next-turn", "ever": ""}
_OF_ANOTHER = ("friend-dies", "enemy-dies", "item-played", "damages")
_SAME_BEFORE_A_BLOW = ("draw", "discard", "level-up", "summon", "stun")
"""The effects that come to the same whether they happen before an attack's blow or after it."""


class Meaning(NamedTuple):
    """An `effect`, a `keyword` of the card's own, how long it `stays`, or a `token` it needs."""

    kind: str
    value: Any


def _need(condition: object) -> None:
    if not condition:
        raise Unclear


def _inner(phrase: Phrase, name: str) -> Phrase:
    if (inner := phrase.one(name)) is None:
        raise Unclear
    return inner


class Interpreter:
    def __init__(self, card: Mapping[str, Any], cards: Cards) -> None:
        self._kind, self._tokens = card["kind"], cards.of(Token)
        self._other_names = {card["name"], *cards.of(Card)} - set(self._tokens)
        self._labels = {"", card["kind"].title(), card.get("class"), card.get("tribe")}
        self._is_unit = self._kind in ("god", "minion", "token")
        self._earlier: list[Meaning] = []
        self._moment: Data = {}
        self._is_conditional = self._is_lasting = self._is_their_turn = False

    def assembled(self, meanings: Sequence[Meaning]) -> tuple[Data, list[Data]]:
        """Return the keys that the meanings give the card, and the tokens that it brings."""
        values = {kind: [m.value for m in meanings if m.kind == kind] for kind, _ in meanings}
        effects = values.get("effect", [])
        # A choice is no effect. One that nothing uses is kept, so that the card is found faulty.
        is_used = any(each["do"] != "choose" and each.get("to") in CHOSEN for each in effects)
        parts: Data = {
            "effects": [each for each in effects if each["do"] != "choose" or not is_used]
        }
        if "keyword" in values:
            parts["keywords"] = list(dict.fromkeys(values["keyword"]))
        lasts = any(e["do"] in _HELD or e["when"] != "played" for e in parts["effects"])
        if self._kind == "item" and (lasts or "stays" in values):
            turns, are_more = values.get("stays", [(0, False)])[0]
            parts["stays"] = _stays(turns, are_more, parts["effects"])
        return parts, list({token["name"]: token for token in values.get("token", [])}.values())

    def meanings_of(self, sentence: Phrase, earlier: Sequence[Meaning]) -> list[Meaning]:
        self._earlier, clauses = list(earlier), sentence.each("clause")
        tail = sentence.one("tail")
        _need(not (tail and clauses[1:]))  # It may be about the last clause, or about all.
        framing = [sentence, tail] if tail else [sentence]
        triggers = [trigger for each in framing for trigger in each.each("trigger")]
        _need(not (tail and triggers[1:]))
        moments = [moment for each in triggers for moment in self._moments(each)] or [{}]
        if sentence.one("then") and clauses[0].take("verb") == "expire":
            clauses.pop(0).take("self")
            _need(earlier and earlier[-1].kind == "stays" and earlier[-1].value[0])
            moments = [{"when": "expires"}]
        turn = triggers[0].one("turn") if triggers else None
        self._is_their_turn = bool(turn and turn.take("whose") == "their")
        is_before = "yes" in [trigger.take("is_before") for trigger in triggers]
        conditions = self._conditions(framing)
        self._is_conditional = bool(conditions)
        _need("chance" not in conditions or len(clauses) == 1)  # Each effect has its own roll.
        for self._moment in moments:
            for clause in clauses:
                for meaning in list(self._clause(clause)):
                    self._earlier.append(self._framed(meaning, conditions, is_before))
        if any(trigger.one("survives") for trigger in triggers):  # A dead unit has no self.
            _need(all(each.value.get("to") == "self" for each in self._earlier[len(earlier) :]))
        _need(len(clauses) == 1 or not any(self._has_loose_end(clauses)))
        return self._earlier[len(earlier) :]

    def _has_loose_end(self, clauses: Sequence[Phrase]) -> Iterator[bool]:
        """Yield whether a last clause's `for each` or duration may be about an earlier one too."""
        yield "per" in clauses[-1]
        lasting = [each for each in clauses[:-1] if each.take("verb") in ("give", "get", "have")]
        yield "span" in clauses[-1] and any("span" not in each for each in lasting)

    def _framed(self, meaning: Meaning, conditions: Data, is_before: bool) -> Meaning:
        """Return an effect with its trigger and conditions. Nothing else can have any."""
        effect = meaning.value
        if meaning.kind == "effect" and effect["do"] == "aura" and not self._moment:
            _need("chance" not in conditions)
            return Meaning("effect", effect | conditions)
        _need(not self._is_lasting)
        if meaning.kind != "effect" or effect["do"] in _HELD:
            _need(meaning.kind == "token" or not (self._moment or conditions))
            return meaning
        is_on_structure = effect.get("to", "").endswith("structure")
        is_timeless = effect["do"] in _SAME_BEFORE_A_BLOW or effect.get("to") == "attackers"
        _need(not is_before or is_timeless or is_on_structure)
        return Meaning("effect", (self._moment or self._inherited()) | conditions | effect)

    def _inherited(self) -> Data:
        """Return the trigger of a sentence that has none: the last one's, or an item's playing."""
        last = self._last_effect()
        if last and "when" in last:
            _need(not last.keys() & {"provided", "chance", "from-level"})
            _need(self._kind != "item" or last["when"] == "played")
            return {key: last[key] for key in _MOMENT if key in last}
        _need(self._kind == "item")
        return {"when": "played"}

    def _last_effect(self) -> Data:
        return next((m.value for m in reversed(self._earlier) if m.kind == "effect"), {})

    # When, and if

    def _moments(self, trigger: Phrase) -> list[Data]:
        when, is_shared = trigger.take("when"), self._kind == "location"
        trigger.take("self")
        if when in ("played", "destroyed", "location"):
            return [{"when": {"destroyed": "dies", "location": "location-changes"}.get(when, when)}]
        if when in ("start", "end"):
            _need(_inner(trigger, "turn").take("whose") == "own" or is_shared)
            return [{"when": f"turn-{when}"}]
        if when == "plays":
            _need(self._player(_inner(trigger, "player")) == "own")
            return self._of_playing(_inner(_inner(trigger, "victim"), "whom"))
        whom = _inner(trigger, "whom")
        if whom.take("is") in ("self", "it", "person"):
            whom.take("self")
            _need(when != "struck")
            victim = trigger.one("victim")
            return [{"when": when} | (self._victim(_inner(victim, "whom"), when) if victim else {})]
        _need(when == "dies" and whom.take("count") == "one")
        side, about = self._side(whom), self._about(whom, self._side(whom))
        sides = {"own": ["friend-dies"], "enemy": ["enemy-dies"], "": ["friend-dies", "enemy-dies"]}
        _need(side != "enemy" or not is_shared)
        return [{"when": each} | about for each in sides["own" if is_shared else side]]

    def _victim(self, whom: Phrase, when: str) -> Data:
        if when != "attacks":
            return self._about(whom, "enemy")
        is_structure = any(noun.take("structure") for noun in whom.each("noun"))
        about = self._about(whom, "enemy")
        _need(not (is_structure and whom.each("noun")[1:]))
        return {"about": "Structure"} if is_structure else about or {"about": "unit"}

    def _about(self, whom: Phrase, side: str) -> Data:
        _need(whom.take("count") == "one" and self._side(whom) in ("", side))
        whom.take("is_other")
        (only,) = self._only(whom, most=1)
        return {"about": only} if only else {}

    def _of_playing(self, played: Phrase) -> list[Data]:
        is_any = any(noun.take("card") and "label" not in noun for noun in played.each("noun"))
        about = self._about(played, "own")
        if is_any:
            return [{"when": "friend-played"}, {"when": "item-played"}]
        if about.get("about") in ("Item", "Spell", "Relic"):
            return [{"when": "item-played"} | ({} if about["about"] == "Item" else about)]
        return [{"when": "friend-played"} | about]

    def _conditions(self, framing: Sequence[Phrase]) -> Data:
        found: Data = {}
        self._is_lasting = False
        for chance in framing[0].each("chance"):
            found["chance"] = chance.take("percent")
        for condition in (each for phrase in framing for each in phrase.each("condition")):
            test = condition.take("test")
            key = "from-level" if test == "level" else "provided"
            _need(key not in found)
            condition.take("self")
            self._is_lasting = bool(condition.take("is_lasting"))
            if test == "damaged":
                _need(self._is_unit and self._last_effect().get("to") in (None, "self"))
                _need("self" in condition or self._is_lasting)
                bound = condition.one("bound")
                found[key] = {"of": "own-damage"} | (_bounds(bound) if bound else {"at-least": 1})
            elif test == "level":
                found[key] = condition.take("number")
            elif test == "count":
                found[key] = self._provided(condition)
            else:
                _need(self._last_effect().get("to") in CHOSEN)
                found[key] = {"of": "target"} | (
                    {"at-most": 0} if test == "kills" else {"at-least": 1}
                )
        return found

    def _provided(self, condition: Phrase) -> Data:
        whom, bound, player = (
            _inner(condition, "whom"),
            condition.one("bound"),
            condition.one("player"),
        )
        _need(bound or whom.take("count") == "one")
        counted = self._counted(whom, self._player(player) if player else "")
        # In `if you control a Mage`, a Mage may or may not count itself.
        is_self_counted = self._is_unit and counted.get("only", "") in self._labels
        _need(bound or not (is_self_counted and counted["of"] in ("friends", "all-units")))
        return counted | (_bounds(bound) if bound else {"at-least": 1})

    def _counted(self, whom: Phrase, side: str = "") -> Data:
        (only,) = self._only(whom, most=1)
        if pile := whom.one("pile"):
            of = pile.take("pile").replace("enemyhand", "enemy-hand")
        else:
            _need(side != "both" and not any("card" in noun for noun in whom.each("noun")))
            of = self._group(self._side(whom) or side, bool(whom.take("is_other")))
        return {"of": of} | ({"only": only} if only else {})

    # Whom

    def _player(self, player: Phrase | None) -> str:
        who: str = player.take("player") if player else "own"
        if who == "both" and self._is_their_turn:
            return "own"
        _need(who != "theirs" or self._kind == "location")
        return "own" if who == "theirs" else who

    def _side(self, whom: Phrase) -> str:
        nouns = whom.each("noun")
        sides = {whom.take("side"), *("enemy" for n in nouns if n.take("enemy"))}
        sides |= {"own" for noun in nouns if noun.take("ally")}
        _need("theirs" not in sides or self._kind == "location")
        sides = {side if side == "enemy" else "own" for side in sides if side}
        _need(len(sides) < 2)
        return str(sides.pop()) if sides else ""

    def _is_other_than_itself(self, side: str) -> bool:
        """Return whether `other` can only mean other than the card, and not than its target."""
        last = self._last_effect()
        is_same_moment = self._moment.get("when", last.get("when")) == last.get("when")
        has_target = last.get("to", "").startswith(
            ("chosen", "random", "strongest", "weakest", "that")
        )
        return side != "enemy" and not (has_target and is_same_moment)

    def _group(self, side: str, is_other: bool) -> str:
        _need(not is_other or self._is_other_than_itself(side))
        own, anyone = ("other-friends", "other-units") if is_other else ("friends", "all-units")
        return {"own": own, "enemy": "enemies", "": anyone}[side]

    def _only(self, whom: Phrase, most: int = 4) -> list[str]:
        """Return the kinds, classes or tribes that some nouns name. An empty one is any unit."""
        labels = []
        for noun in whom.each("noun"):
            label, head = noun.one("label"), noun.take("noun") or noun.take("nouns") or ""
            _need(not label or head in ("", "God", "Minion", "Token", "Item"))
            labels.append(label.take("noun") if label else head)
            for plain in ("is_plural", "card", "anyone", "enemy", "ally"):
                noun.take(plain)
        labels = [""] if {"God", "Minion"} <= set(labels) <= {"God", "Minion", "Token"} else labels
        _need(0 < len(labels) <= most)
        return labels

    def _aims(self, whom: Phrase | None) -> list[Data]:
        """Return the `to`, `only` and `where` of each effect that it takes to reach these."""
        if whom is None or "is" in whom:
            return [self._referred_to(whom)]
        count, which, side = whom.take("count"), whom.take("which"), self._side(whom)
        nouns, is_chosen = whom.each("noun"), whom.take("is_chosen")
        if any(noun.take("structure") for noun in nouns):
            _need(len(nouns) == 1 and side and not (count or which or is_chosen))
            whom.take("is_active")
            return [{"to": f"{side}-structure"}]
        if any(noun.take("attacker") for noun in nouns):
            _need(len(nouns) == 1 and not (count or which or side))
            return [{"to": "attackers"}]
        if figure := whom.one("superlative"):
            _need(figure.take("stat") == {"strongest": "atk", "weakest": "hp"}[which])
        _need(not any("card" in noun and "label" not in noun for noun in nouns))
        is_many = any("nouns" in n or "many" in (n.take("enemy"), n.take("ally")) for n in nouns)
        is_other, is_random = bool(whom.take("is_other")), whom.take("is_random")
        if which:
            to = self._singled_out(which, side)
        elif count == "all" or (is_many and not count):
            _need(not (is_chosen or is_random))
            to = self._group(side, is_other)
        elif is_random:
            # With no word for a unit, the enemy's structure may be meant too.
            _need(side and count == "one" and not any("enemy" in noun for noun in nouns))
            to = f"random-{'friend' if is_other else side}"
        else:
            _need(count or is_chosen)
            # A card has one chosen target, and these words may be for a second.
            chosen = [m.value for m in self._earlier if m.kind == "effect"]
            chosen = [effect["do"] for effect in chosen if effect.get("to") in CHOSEN]
            _need(not chosen or (chosen[0] == "choose" and not count))
            to = {"own": "chosen-friend", "enemy": "chosen-enemy", "": "chosen-unit"}[side]
        labels, where = self._only(whom, 4 if to in GROUPS else 1), _where(whom)
        if is_other and to not in GROUPS:
            _need(self._is_other_than_itself(side))
        return [{"to": to} | ({"only": only} if only else {}) | where for only in labels]

    def _singled_out(self, which: str, side: str) -> str:
        if which == "that":
            last = self._last_effect().get("to")
            _need(self._moment.get("when") in ABOUT_A_LIVING_UNIT and last in (None, "that-unit"))
            return "that-unit"
        _need(side == "enemy" or which == "attacking")
        return "attackers" if which == "attacking" else f"{which}-enemy"

    def _referred_to(self, pronoun: Phrase | None) -> Data:
        """Return what `this`, `it` or `them` stands for. With no word at all, that is the card."""
        word, last = pronoun.take("is") if pronoun else "self", self._last_effect()
        is_same_moment = not self._moment or all(
            last.get(k) == self._moment.get(k) for k in _MOMENT
        )
        if pronoun:
            pronoun.take("self")
        if word in ("it", "them") and last and is_same_moment and last["do"] not in _HELD:
            reach = (*CHOSEN, "self", "that-unit") if word == "it" else (*GROUPS, *CHOSEN)
            _need(not self._has_twin(last))
            _need(last.get("to") in reach and (last["to"] in CHOSEN or "where" not in last))
            return {key: last[key] for key in _AIM if key in last}
        if word == "it" and self._moment.get("when") == "friend-played":
            return {"to": "that-unit"}
        is_about_another = "about" in self._moment or self._moment.get("when") in _OF_ANOTHER
        _need(self._is_unit and word != "them" and not (word == "it" and is_about_another))
        return {"to": "self"}

    def _has_twin(self, last: Data) -> bool:
        """Return whether the last effect is one of several, as for `all Mages and Hunters`."""
        effects = [each.value for each in self._earlier if each.kind == "effect"]
        return "only" in last and any(e | {"only": last["only"]} == last for e in effects[-2:-1])

    # What

    def _clause(self, clause: Phrase) -> Iterator[Meaning]:
        verb, doer = clause.take("verb"), clause.one("doer")
        _need(not doer or _inner(doer, "whom").take("is") in ("self", "it", "person"))
        if doer:
            _inner(doer, "whom").take("self")
        if verb in ("give", "get", "have", *_AS_KEYWORDS):
            yield from self._bonus(verb, clause)
        elif verb in ("summon", "define"):
            yield from self._summoning(verb, clause)
        elif verb == "stay":
            yield self._stay(clause)
        elif verb == "choose":
            aim = self._aims(_inner(clause, "whom"))[0]
            _need(aim["to"] in CHOSEN)
            yield Meaning("effect", {"do": "choose"} | aim)
        elif verb == "empower":
            yield self._empowerment(clause)
        elif verb == "price":
            yield from self._prices(clause)
        elif verb != "nothing":
            scale, effects = self._scale(clause), self._effects(verb, clause)
            if repeats := clause.one("repeats"):
                _need(effects and all(e.get("to", "").startswith("random") for e in effects))
                effects *= min(repeats.take("number"), _TOO_MANY)
            yield from (Meaning("effect", each | scale) for each in effects)

    def _scale(self, clause: Phrase) -> Data:
        per = clause.one("per")
        return {"for-each": self._counted(_inner(per, "whom"))} if per else {}

    def _effects(self, verb: str, clause: Phrase) -> list[Data]:
        whom, is_to_own_hand = clause.one("whom"), clause.take("hand")
        match verb:
            case "draw" | "discard" | "level":
                do, who = verb.replace("level", "level-up"), self._player(clause.one("player"))
                return [{"do": do, "amount": clause.take("number"), "player": who}]
            case "relocate":
                return [{"do": "new-location"}]
            case "return" if whom and "pile" in whom:
                _need(_inner(whom, "pile").take("pile") == "discards" and whom.take("is_random"))
                (only,), amount = self._only(whom, 1), clause.take("number") or whom.take("count")
                _need(amount not in (None, "all"))
                return [{"do": "recover", "only": only, "amount": 1 if amount == "one" else amount}]
            case "damage":
                effect = {"do": "damage", "amount": _inner(clause, "amount").take("number")}
            case "heal" | "regain":
                gain = _inner(clause, "gain")
                _need(gain.take("stat", "hp") == "hp")
                effect = {"do": "heal", "amount": gain.take("number")}
            case "mend":
                _need(clause.take("stat", "hp") == "hp")
                effect = {"do": "heal", "amount": FULLY}
            case "stun":
                _need(_lasts_one_turn(clause.one("span")))
                effect = {"do": "stun"}
            case "destroy" | "return" | "silence" | "steal":
                effect = {"do": verb}
            case _:
                raise Unclear
        _need(whom and effect.get("amount", 1))
        made, last = [effect | aim for aim in self._aims(whom)], self._last_effect()
        is_own = all(each["to"] == "self" or "friend" in each["to"] for each in made)
        _need(is_own or not is_to_own_hand)  # A unit goes back only to its owner.
        is_restated = verb == "stun" and not self._moment and made[0].items() <= last.items()
        return [] if is_restated else made

    def _bonus(self, verb: str, clause: Phrase) -> Iterator[Meaning]:
        wholes, span, scale = clause.each("whom"), clause.one("span"), self._scale(clause)
        _need(len(wholes) < 2 and (wholes or verb != "give"))
        whom, change = wholes[0] if wholes else None, _change(verb, clause)
        last = self._earlier[-1] if self._earlier else None
        token = last.value.get("token") if last and last.kind == "effect" else None
        if token and whom and whom.take("is") in ("it", "them"):
            yield self._summoned_with(token, change)
            return
        is_static = not (self._moment or span or verb == "give")
        is_static = is_static and (verb != "get" or not self._last_effect().get("when"))
        aims = self._aims(whom)
        is_own = is_static and aims == [{"to": "self"}]
        if is_own and (self._is_lasting or scale or (verb == "have" and self._is_conditional)):
            yield Meaning("effect", {"do": "aura", "to": "self"} | change | scale)
        elif is_own and verb != "get":
            _need(not scale and change.keys() == {"keywords"})
            yield from (Meaning("keyword", keyword) for keyword in change["keywords"])
        elif is_static and (self._kind != "item" or verb != "get") and aims[0]["to"] in GROUPS:
            _need(self._kind != "location" or aims[0]["to"] == "all-units")
            shared = {"to": "friends"} if self._kind == "location" else {}
            yield from (
                Meaning("effect", {"do": "aura"} | change | scale | a | shared) for a in aims
            )
        else:
            _need(verb != "have" or span)
            until = _UNTIL.get(span.take("until")) if span else ""
            _need(until is not None)
            effect = {"do": "buff"} | change | scale | ({"until": until} if until else {})
            yield from (Meaning("effect", effect | aim) for aim in aims)

    def _summoned_with(self, name: str, change: Data) -> Meaning:
        """Return a token that this card has just brought, with the keywords that it now gets."""
        brought = [m.value for m in self._earlier if m.kind == "token" and m.value["name"] == name]
        _need(brought and change.keys() == {"keywords"})
        keywords = [*brought[-1]["keywords"], *change["keywords"]]
        return Meaning("token", brought[-1] | {"keywords": keywords})

    def _summoning(self, verb: str, clause: Phrase) -> Iterator[Meaning]:
        name, body = clause.take("name"), clause.take("body")
        amount = clause.take("copies") or clause.take("number", 1)
        keywords = [bonus.take("keyword") for bonus in clause.each("bonus")]
        if body and amount > 1 and name.endswith("s") and not name.endswith(("ss", "us")):
            name = f"{name[:-3]}f" if name.endswith("lves") else name[:-1]
        name = f"{name} Token" if body and name in self._other_names else name
        known = self._tokens.get(name)
        if body and not (known and (known.atk, known.hp, [*known.keywords]) == (*body, keywords)):
            token = {"kind": "token", "name": name, "atk": body[0], "hp": body[1]}
            yield Meaning("token", token | {"keywords": keywords})
        _need(body or not keywords)
        if verb == "summon":
            effect = {"do": "summon", "token": name, "amount": amount}
            effect["player"] = self._player(clause.one("player"))
            yield Meaning("effect", effect | self._scale(clause))

    def _stay(self, clause: Phrase) -> Meaning:
        whom, stay = clause.one("whom"), clause.one("stay")
        _need(self._kind == "item" and (not whom or whom.take("is") in ("self", "it")))
        if whom:
            whom.take("self")
        if stay is None:
            return Meaning("stays", (0, False))
        _need(stay.take("number"))
        stay.take("self")
        return Meaning("stays", (stay.take("number"), bool(stay.take("is_after"))))

    def _empowerment(self, clause: Phrase) -> Meaning:
        whom, amount = _inner(clause, "whom"), clause.take("number") or clause.take("signed")
        (only,) = self._only(whom, most=1)
        _need(only in ("Item", "Spell", "Relic") and whom.take("count") in (None, "all"))
        _need(self._side(whom) == ("" if self._kind == "location" else "own"))
        return Meaning("effect", {"do": "empower", "amount": amount, "only": only})

    def _prices(self, clause: Phrase) -> Iterator[Meaning]:
        whom, change = _inner(clause, "whom"), clause.take("change")
        side, count, is_shared = self._side(whom), whom.take("count"), clause.one("both_players")
        _need(count in (None, "all") and not (side and is_shared))
        whom.take("is_other")  # A card in play has been paid for.
        effect = {"do": "discount" if change == "less" else "surcharge"}
        if self._kind == "location":
            _need(not side)
        else:
            _need(side or count or is_shared)
            effect["player"] = side or "both"
        for only in self._only(whom):
            _need(only or any("card" in noun for noun in whom.each("noun")))
            yield Meaning("effect", effect | {"amount": clause.take("number"), "only": only})


def _stays(turns: int, are_more: bool, effects: Sequence[Data]) -> int | str:
    """Return an item's `stays`, such that it works in just as many turns as its text says."""
    if not turns:
        return "forever"
    works_at_once = any(effect.get("when") == "turn-end" for effect in effects)
    return turns - 1 if works_at_once and not are_more else turns


def _bounds(phrase: Phrase) -> Data:
    least, most = phrase.one("least"), phrase.one("most")
    found = {"at-most": 0} if phrase.take("is_none") else {}
    found |= {"at-least": least.take("number")} if least else {}
    return found | ({"at-most": most.take("number")} if most else {})


def _where(whom: Phrase) -> Data:
    filter, is_damaged = whom.one("filter"), whom.take("is_damaged")
    _need(not (filter and is_damaged))
    if filter:
        return {"where": {"stat": filter.take("stat")} | _bounds(filter)}
    return {"where": {"stat": "damage", "at-least": 1}} if is_damaged else {}


def _lasts_one_turn(span: Phrase | None) -> bool:
    if span is None or span.take("until") in ("next", "theirs"):
        return True
    return bool(_inner(span, "turns").take("number") == 1)


def _change(verb: str, clause: Phrase) -> Data:
    """Return the `atk`, `hp` and `keywords` that a clause gives."""
    change: Data = {"keywords": [_AS_KEYWORDS[verb]]} if verb in _AS_KEYWORDS else {}
    for bonus in (*clause.each("bonus"), *clause.each("counter")):
        if keyword := bonus.take("keyword"):
            change.setdefault("keywords", []).append(keyword)
            continue
        stat, both = bonus.take("stat"), bonus.take("changes")
        bonus.take("is_maximum")
        # With no sign, `gains 2 HP` may be healing, and `has 2 ATK` may set the figure.
        amount = bonus.take("signed") or (stat == "atk" and verb != "have" and bonus.take("number"))
        figures = dict(zip(("atk", "hp"), both, strict=True)) if both else {stat: amount}
        _need((both or amount) and figures.keys() <= {"atk", "hp"} and not figures.keys() & change)
        change |= figures
    return change

"""Each transport erases one person from its own notes, and leaves everyone else."""

import msgspec

from referee.transports.irc.identities import Identities
from referee.transports.irc.irc_plugin import IrcNetwork
from referee.transports.matrix.inbox import Letter, Position
from referee.transports.matrix.matrix_plugin import MatrixNetwork
from referee.transports.matrix.rooms import Directory, Invitation, Upgrade


class Notes(dict):
    def keys(self):
        return list(self)

    def recall(self, key, kind):
        return msgspec.msgpack.decode(self[key], type=kind) if key in self else None

    def remember(self, key, value):
        self.pop(key, None)
        if value is not None:
            self[key] = msgspec.msgpack.encode(value)

    def is_seated(self, person):
        return True


def irc_notes(*moves):
    notes = Notes()
    for person, proof in moves:
        Identities(notes).keep(person, proof)
    return notes


def matrix_notes(*users):
    notes = Notes()
    letters = [Letter(f"${user}", "!room", user, 1.0, 2.0, sealed="{}") for user in users]
    withheld = {f"{user} 'session'": "m.unverified" for user in users}
    directory = Directory(
        invitations={f"!invited{user}": Invitation(user) for user in users},
        upgrades={f"!new{user}": Upgrade("!old", user) for user in users},
        direct={f"!direct{user}": user for user in users},
    )
    for referee in ("@referee:hs.test", "@former/referee:hs.test"):
        notes.remember(f"{referee}/position", Position("token", letters, letters, withheld))
        notes.remember(f"{referee}/rooms", directory)
        notes.remember(f"{referee}/avatar/1234", "mxc://hs.test/avatar")
        for user in users:
            notes.remember(f"{referee}/unreached/{user}", {"invited": ""})
    return notes


def test_irc_forgets_an_id_as_a_person_and_as_a_proof():
    carol = ("carol!c@host", "caz!c@host")
    notes = irc_notes(("bob!b@host", "rob!b@host"), ("al!b@host", "bob!b@host"), carol)
    IrcNetwork.forget_notes(notes, "bob!b@host")
    assert notes == irc_notes(carol) != {}
    IrcNetwork.forget_notes(notes, "carol!c@host")
    assert notes == {}


def test_matrix_notes_are_left_as_though_the_person_had_never_come():
    notes = matrix_notes("@bob:hs.test", "@bob:hs.test.org")
    MatrixNetwork.forget_notes(notes, "@bob:hs.test")
    assert notes == matrix_notes("@bob:hs.test.org")

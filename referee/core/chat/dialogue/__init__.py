"""All that the referee has put to a person, and the one rule for what answers it.

`questions` says which offers, missing parts, votes and invitations are open. A reaction, `!yes` or
`!no` can answer any of those. A bare word can answer only one, which `attention` knows. `phrases`
has the words that are answers.
"""

"""What a field's healthy values look like."""

import msgspec


class Profile(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    seen: int = 0
    filled: int = 0

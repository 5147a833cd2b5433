"""Many sites share one enum, so each process packs or unpacks it only once."""

import copyreg
import pickle
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from msgspec.structs import astuple

from enumlint.model.enums import Enum, shared

_packed: WeakKeyDictionary[Enum, bytes] = WeakKeyDictionary()
_unpacked: WeakValueDictionary[bytes, Enum] = WeakValueDictionary()


def pack_each_enum_once() -> None:
    copyreg.pickle(Enum, _pack)


def _pack(enum: Enum) -> tuple[Any, tuple[bytes]]:
    if enum not in _packed:
        _packed[enum] = pickle.dumps(astuple(enum))
    return _unpack, (_packed[enum],)


def _unpack(data: bytes) -> Enum:
    if (enum := _unpacked.get(data)) is None:
        enum = _unpacked[data] = shared(Enum(*pickle.loads(data)))
    return enum

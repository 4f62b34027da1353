"""What readers and writers give back."""

from msgspec import Struct

from problog_lite.network.network import Network


class Imported(Struct, frozen=True):
    network: Network
    notes: tuple[str, ...] = ()


class Exported(Struct, frozen=True):
    text: str
    notes: tuple[str, ...] = ()

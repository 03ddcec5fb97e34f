from typing import NamedTuple


class Timing(NamedTuple):
    title: str
    processor_seconds: float
    seconds: float

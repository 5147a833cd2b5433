"""Reads the value lists of DECL and SEL clauses, as the host and the kernel tooling each do."""

import re
from collections.abc import Callable

from msgspec import Struct

from enumlint.model.findings import Severity
from enumlint.model.locations import Location
from enumlint.shapes.tiling.model import LIST, MACROS, MIX, RANGE, Fault, Run, enumerator_value
from enumlint.syntax.arithmetic import number_in
from enumlint.syntax.source import Source
from enumlint.syntax.tokens import Stream

_BOOLEANS = {"false": 0, "true": 1}


class Reading(Struct):
    """One declaration's tokens, and what reading them has turned up."""

    source: Source
    stream: Stream
    names: list[str]  # for each token, the constant that it was written as
    evaluate: Callable[[str, int], int | None]  # a C++ expression, at a token's index
    faults: list[Fault] = []
    unknown: list[str] = []

    def locate(self, at: int) -> Location:
        return self.source.locate(self.stream.tokens[at].at)

    def fault(self, at: int, message: str, name: str = "", severity: Severity = "error") -> None:
        names = (name,) if name else ()
        self.faults.append(Fault("tiling-malformed", self.locate(at), message, names, severity))


def host_value(reading: Reading, span: range) -> Run | None:
    text = "".join(reading.stream.texts(span))
    value = number_in(text.strip("()"))
    is_decimal = text.strip("()uUlL") == str(value)
    if value is None:
        value = MACROS.get(text, _BOOLEANS.get(text, enumerator_value(text)))
    if value is None:
        value = reading.evaluate(reading.stream.spell(span), span.start)
    name = reading.names[span.start] or ("" if is_decimal else text)
    return None if value is None else Run(value, value, name, name)


def kernel_value(reading: Reading, span: range, parameter: str, kind: str) -> Run | None:
    """For most kinds the kernel tooling reads runs of decimal digits, and evaluates nothing."""
    words = reading.stream.texts(span)
    text = "".join(words)
    if len(words) > 1 and all(word[0].isdigit() or word in MACROS for word in words):
        reading.fault(span.start, f"a comma is missing in the values of {parameter}", parameter)
        return None
    value = host_value(reading, span)
    if value is None:
        reading.unknown.append(next((word for word in words if word.isidentifier()), text))
    elif kind not in ("DATATYPE", "native FORMAT") and text not in MACROS:
        digits = [run.lstrip("0") or "0" for run in re.findall(r"\d+", " ".join(words))]
        if digits != [str(value.low)]:
            misread = " and ".join(digits) or "nothing"
            message = f"the host reads {text} as {value.low}, but the kernel tooling as {misread}"
            reading.fault(span.start, f"{message}; write a decimal number", parameter)
    return value


def by_mode(
    reading: Reading, at: int, parameter: str, values: list[Run | None]
) -> list[Run | None]:
    """Applies a UINT clause's mode, the first of `values`, to the rest."""
    mode, *rest = values
    if mode is None:
        return [None]
    if mode.low == LIST:
        return rest
    if mode.low not in (RANGE, MIX):
        reading.fault(at, f"{parameter} has the unknown mode {mode}", parameter)
        return [None]
    if None in rest:
        return [None]  # an unknown macro may stand for any number of them
    numbers = list(filter(None, rest))
    count = numbers.pop(0).low if numbers else 1
    wrong = f"the range count of {parameter} is {count}, which takes {2 * count} bounds"
    wrong += f", not {len(numbers)}"
    if count < 0 or len(numbers) < 2 * count:
        reading.fault(at, wrong, parameter)
        return [None]
    ends, singles = numbers[: 2 * count], numbers[2 * count :]
    if singles and mode.low == RANGE:
        reading.fault(at, f"{wrong}; the rest are ignored", parameter, "warning")
    pairs = zip(ends[::2], ends[1::2], strict=True)
    runs = [Run(low.low, high.low, low.low_name, high.low_name) for low, high in pairs]
    for run in runs:
        if run.low > run.high:
            reading.fault(at, f"the range {run} of {parameter} is empty", parameter, "warning")
    runs = [run for run in runs if run.low <= run.high]
    return [*runs, *(singles if mode.low == MIX else ())]

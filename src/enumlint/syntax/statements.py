"""Where statements begin and end."""

from enumlint.syntax.tokens import Stream

JUMPS = frozenset({"return", "co_return", "throw", "break", "continue", "goto"})
CONTROLS = frozenset({"if", "for", "while", "switch"})


def condition_of(stream: Stream, keyword: int) -> int:
    """Where the parenthesis after `if`, `for`, `while` or `switch` should stand."""
    return keyword + 2 if stream.text[keyword + 1] == "constexpr" else keyword + 1


def statement_end(stream: Stream, start: int) -> int:
    """Just past the statement at `start`, with all that it governs."""
    text, last = stream.text, len(stream)
    if text[start : start + 2] == ["[", "["]:  # such as [[likely]]
        start = stream.after(start)
    while text[min(start, last)] in CONTROLS and text[opener := condition_of(stream, start)] == "(":
        if text[start] != "if":
            start = stream.after(opener)
            continue
        end = statement_end(stream, stream.after(opener))
        if text[end] != "else":
            return end
        start = end + 1
    if start < last and text[start] == "{":
        return min(stream.after(start), last)
    end = stream.until(range(start, last), (";", "}", "case")).stop
    return end + (text[end] == ";")


def statement_at(stream: Stream, start: int) -> range:
    return range(start, statement_end(stream, start))


def statements(stream: Stream, span: range) -> list[range]:
    """The statements in `span`, out of their plain blocks and without their semicolons."""
    text, found, index = stream.text, [], span.start
    while index < span.stop:
        if text[index] == "[" or text[index : index + 2] == ["__attribute__", "("]:
            index = stream.after(index if text[index] == "[" else index + 1)
        elif text[index : index + 2] == ["do", "{"] or text[index] in ("{", "}", ";"):
            index += 1
        elif text[index : index + 4] == ["while", "(", "0", ")"]:
            index += 4
        else:
            end = max(index + 1, min(statement_end(stream, index), span.stop))
            found.append(range(index, end - 1 if text[end - 1] == ";" else end))
            index = end
    return found


def final_jump(stream: Stream, steps: list[range]) -> str:
    """The keyword by which the statements always leave, if they do."""
    return next((stream.text[step.start] for step in steps if stream.text[step.start] in JUMPS), "")

"""One file as tree-sitter sees it, with its places as enumlint counts them."""

import importlib
from functools import cache

import tree_sitter
from tree_sitter import Node

from enumlint.copies.languages.grammar import Grammar
from enumlint.model.locations import Location
from enumlint.syntax.encoding import Lines, decode, with_plain_breaks

# Grammars have a node of their own for each of these, and no keyword.
_LITERALS = ("Self", "self", "this", "super", "true", "false", "null", "True", "False", "None")


@cache
def _tools(grammar: Grammar) -> tuple[tree_sitter.Parser, tree_sitter.Query]:
    language = tree_sitter.Language(importlib.import_module(grammar.module).language())
    return tree_sitter.Parser(language), tree_sitter.Query(
        language, f"{grammar.query} (ERROR) @error"
    )


class ParsedFile:
    def __init__(self, grammar: Grammar, path: str, data: bytes) -> None:
        self.path = path
        self._data = with_plain_breaks(decode(data)).encode("utf-8", "replace")
        self.text = self._data.decode()
        self.lines = Lines(self.text)
        parser, query = _tools(grammar)
        self._tree = parser.parse(self._data)
        found = tree_sitter.QueryCursor(query).matches(self._tree.root_node)
        self.matches = [
            {name: nodes[0] for name, nodes in each.items() if nodes} for _, each in found
        ]

    def is_keyword(self, name: str) -> bool:
        return name in _LITERALS or bool(self._tree.language.id_for_node_kind(name, False))

    def captured(self, name: str) -> list[Node]:
        return sorted(
            (each[name] for each in self.matches if name in each), key=lambda node: node.start_byte
        )

    def text_of(self, node: Node) -> str:
        return self._data[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def span_of(self, node: Node) -> tuple[int, int]:
        start = node.start_byte
        if len(self._data) != len(self.text):
            row, column = node.start_point
            start = self.lines.starts[row] + len(
                self._data[start - column : start].decode("utf-8", "replace")
            )
        return start, start + len(self.text_of(node))

    def locate(self, offset: int) -> Location:
        return Location(self.path, *self.lines.position(offset))

    def line(self, number: int) -> str:
        starts = self.lines.starts
        return self.text[starts[number - 1] : starts[number] if number < len(starts) else None]

"""One file as tree-sitter sees it, with its places as enumlint counts them."""

import importlib
from functools import cache

import tree_sitter
from tree_sitter import Node

from enumlint.copies.languages.grammar import Grammar
from enumlint.model.locations import Location
from enumlint.syntax.encoding import Lines, plain_text

# Grammars have a node of their own for each of these, and no keyword.
_LITERALS = ("Self", "self", "this", "super", "true", "false", "null", "True", "False", "None")


@cache
def _tools(grammar: Grammar) -> tuple[tree_sitter.Parser, tree_sitter.Query]:
    language = tree_sitter.Language(importlib.import_module(grammar.module).language())
    query = tree_sitter.Query(language, f"{grammar.query} (ERROR) @error")
    return tree_sitter.Parser(language), query


class ParsedFile:
    def __init__(self, grammar: Grammar, path: str, data: bytes) -> None:
        self.path = path
        self._data = plain_text(data).encode("utf-8", "replace")
        self.text = self._data.decode()
        self.lines = Lines(self.text)
        parser, query = _tools(grammar)
        self._tree = parser.parse(self._data)
        found = tree_sitter.QueryCursor(query).matches(self._tree.root_node)
        self.matches = [{name: own[0] for name, own in each.items() if own} for _, each in found]

    def is_keyword(self, name: str) -> bool:
        return name in _LITERALS or bool(self._tree.language.id_for_node_kind(name, False))

    def captured(self, name: str) -> list[Node]:
        nodes = (each[name] for each in self.matches if name in each)
        return sorted(nodes, key=lambda node: node.start_byte)

    def text_of(self, node: Node) -> str:
        return self._data[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def span_of(self, node: Node) -> tuple[int, int]:
        start = node.start_byte
        if len(self._data) != len(self.text):
            row, column = node.start_point
            before = self._data[start - column : start].decode("utf-8", "replace")
            start = self.lines.starts[row] + len(before)
        return start, start + len(self.text_of(node))

    def locate(self, offset: int) -> Location:
        return Location(self.path, *self.lines.position(offset))

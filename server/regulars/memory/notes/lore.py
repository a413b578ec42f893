"""Cuts text or Markdown into passages, each small enough to stand in a context and clear on its own."""

import re
import textwrap
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

LONGEST_PASSAGE, _LONGEST_HEADING = 600, 150

_FRONT_MATTER = re.compile(r"\A---\n[\w-]+:[^\n]*\n(?:[^\n]+\n)*?---\n")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])")


def passages(text: str) -> list[str]:
    """Each paragraph, list item and table row, after the headings above it. Repeats are given once."""
    text = _COMMENT.sub("", _FRONT_MATTER.sub("", text.replace("\r\n", "\n").strip() + "\n"))
    # Without code blocks, an indented paragraph of plain text is still a paragraph.
    tokens = MarkdownIt("commonmark", {"html": False}).enable("table").disable("code").parse(text)
    found = (
        f"{heading}: {piece}" if heading else piece for heading, block in _blocks(tokens) for piece in _pieces(block)
    )
    return list(dict.fromkeys(found))


def _blocks(tokens: list[Token]) -> Iterator[tuple[str, str]]:
    headings: dict[str, str] = {}
    columns: list[str] = []
    cells: list[str] = []
    heading = ""
    for before, token in zip([Token("", "", 0), *tokens], tokens, strict=False):
        if before.type == "heading_open":
            headings = {tag: words for tag, words in headings.items() if tag < before.tag} | {before.tag: _plain(token)}
            heading = ", ".join(filter(None, list(headings.values())[-2:]))[-_LONGEST_HEADING:]
        elif before.type in ("th_open", "td_open"):
            (columns if before.type == "th_open" else cells).append(_plain(token))
        elif token.type == "tr_close":
            yield heading, "; ".join(f"{name}: {cell}" for name, cell in zip(columns, cells, strict=False) if cell)
            cells = []
        elif token.type == "table_close":
            columns = []
        elif token.type in ("inline", "fence"):
            yield heading, _plain(token)


def _plain(token: Token) -> str:
    parts = token.children or [token]
    return " ".join("".join(" " if part.type.endswith("break") else part.content for part in parts).split())


def _pieces(block: str) -> Iterator[str]:
    piece = ""
    for sentence in _SENTENCE_END.split(block):
        for part in textwrap.wrap(sentence, LONGEST_PASSAGE):
            if piece and len(piece) + len(part) >= LONGEST_PASSAGE:
                yield piece
                piece = ""
            piece = f"{piece} {part}".lstrip()
    if piece:
        yield piece

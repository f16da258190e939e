"""Turns Markdown into HTML as GitHub does. Doxygen's own dialect would misread the lessons."""

import re
from collections import Counter
from collections.abc import Callable

from markdown_it import MarkdownIt
from markdown_it.token import Token

from workbook.book import code

PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")
PARSER.options["highlight"] = lambda text, language, _: code.listing(text, language)


def anchor_of(heading: Token) -> str:
    text = "".join(part.content for part in heading.children or ())
    return re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")


def render(text: str, relink: Callable[[str], str] = str) -> str:
    """`relink` gets the target of each link and picture, and returns the one for the site."""
    tokens = PARSER.parse(text)
    seen: Counter[str] = Counter()
    for position, token in enumerate(tokens):
        if token.type == "heading_open":
            anchor = anchor_of(tokens[position + 1])
            token.attrs["id"] = f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
            seen[anchor] += 1
        for part in token.children or ():
            for name in {"href", "src"} & set(part.attrs):
                part.attrs[name] = relink(str(part.attrs[name]))
    html: str = PARSER.renderer.render(tokens, PARSER.options, {})
    return html.replace("<table>", '<div class="wide"><table>').replace(
        "</table>", "</table></div>"
    )

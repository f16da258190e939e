"""Shows code, and the difference between two versions of it, as HTML."""

import difflib
from html import escape

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

LEXERS = {"cu": "cuda", "cuh": "cuda", "hpp": "cuda", "py": "python", "yml": "yaml"}
KNOWN = {"cuda", "cpp", "python", "sh", "toml", "cmake", "yaml"}
CONTEXT_LINES = 3


def colored_lines(text: str, language: str) -> list[str]:
    """`language` is a fence's, or a file's suffix."""
    name = LEXERS.get(language, language)
    if name not in KNOWN:
        return escape(text).splitlines()
    lexer = get_lexer_by_name(name, stripnl=False)
    return str(highlight(text, lexer, HtmlFormatter(nowrap=True))).splitlines()


def listing(text: str, language: str) -> str:
    return '<pre class="code">' + "\n".join(colored_lines(text, language)) + "</pre>\n"


def difference(before: str, after: str) -> str:
    old, new = colored_lines(before, "cuda"), colored_lines(after, "cuda")
    matcher = difflib.SequenceMatcher(None, before.splitlines(), after.splitlines(), autojunk=False)
    hunks = []
    for group in matcher.get_grouped_opcodes(CONTEXT_LINES):
        lines = []
        for change, old_start, old_end, new_start, new_end in group:
            if change == "equal":
                lines += [f"<div>  {line}</div>" for line in new[new_start:new_end]]
            else:
                lines += [f"<del>- {line}</del>" for line in old[old_start:old_end]]
                lines += [f"<ins>+ {line}</ins>" for line in new[new_start:new_end]]
        hunks.append("".join(lines))
    return '<pre class="code diff"><div>' + "<hr>".join(hunks) + "</div></pre>\n"


def stylesheet() -> str:
    return str(HtmlFormatter(style="default").get_style_defs("pre.code"))

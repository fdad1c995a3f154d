"""The newer syntax that ast.parse() lets through, whatever its feature_version."""

import ast
import io
import keyword
import re
import tokenize
from collections.abc import Iterator
from dataclasses import dataclass
from tokenize import TokenInfo

Newer = tuple[int, int, str]  # the line, the minor version that brought it, and what it is
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp)
DEEPEST_BRACKETS = 90  # about where the parser before 3.9 overflows
OPENS_AN_ITEM = (",", "in", "return", "yield")
FIELD = "this field of an f-string"


@dataclass
class Bracket:
    kind: str  # call, subscript, with, or the bracket itself
    has_walrus: bool = False


def newer_syntax(text: str, tree: ast.AST) -> Iterator[Newer]:
    tokens = list(tokenize.generate_tokens(io.StringIO(text).readline))
    yield from in_f_strings(tokens)
    statement: list[TokenInfo] = []
    for token in tokens:
        if token.type == tokenize.NEWLINE:
            yield from in_statement(statement)
            statement = []
        elif token.type not in (tokenize.COMMENT, tokenize.NL, tokenize.INDENT, tokenize.DEDENT):
            statement.append(token)
    for node in ast.walk(tree):
        yield from in_node(node)


def in_statement(tokens: list[TokenInfo]) -> Iterator[Newer]:
    brackets: list[Bracket] = []
    outline: list[str] = []  # the tokens outside all brackets
    for previous, token in zip([None, *tokens], tokens):
        word = token.string if token.type in (tokenize.OP, tokenize.NAME) else ""
        before = previous.string if previous else ""
        line, inside = token.start[0], brackets[-1].kind if brackets else ""
        if word in (")", "]", "}"):
            brackets.pop()
        if not brackets:
            outline.append(word)
        if word in ("(", "[", "{"):
            brackets.append(Bracket(kind_of(word, previous)))
        if len(brackets) > DEEPEST_BRACKETS:
            yield line, 9, "nesting this deep"
        elif inside == "with" and word in ("as", ","):
            yield line, 9, "a with statement in parentheses"
        elif word == ":=" and brackets:
            brackets[-1].has_walrus = True
            if inside in ("{", "subscript"):
                yield line, 9 if inside == "{" else 10, ":= without its own parentheses"
        elif word == "for" and inside == "call" and brackets[-1].has_walrus:
            yield line, 9, ":= without its own parentheses"
        elif word == "*" and inside == "subscript" and before in ("[", ","):
            yield line, 11, "* in a subscript"
        elif word == "*" and not inside and (before in OPENS_AN_ITEM or is_augmented(before)):
            clause = re.split(r"(?<!\S)[:;](?!\S)", " ".join(outline))[-1].split()
            if {"for", "in"} <= {*clause} or any(map(is_augmented, clause)):
                yield line, 9, "* in a tuple without parentheses"
            elif {"return", "yield"}.intersection(clause):
                yield line, 8, "* in a tuple without parentheses"
    if outline[:1] == ["@"] and not re.fullmatch(r"@ \w+( \. \w+)*( \( \))?", " ".join(outline)):
        yield tokens[0].start[0], 9, "this form of decorator"


def is_augmented(word: str) -> bool:
    return bool(re.fullmatch(r"([-+*/%&|^@]|\*\*|//|<<|>>)=", word))


def kind_of(bracket: str, previous: TokenInfo | None) -> str:
    if previous is None or bracket == "{":
        return bracket
    if previous.string == "with" and bracket == "(":
        return "with"
    is_name = previous.type == tokenize.NAME and not keyword.iskeyword(previous.string)
    if is_name or previous.string[-1:] in (")", "]", "}", '"', "'"):
        return "call" if bracket == "(" else "subscript"
    return bracket


def in_f_strings(tokens: list[TokenInfo]) -> Iterator[Newer]:
    """From 3.12 on they are made of tokens. Before, the whole had to be one ordinary string."""
    quotes: list[str] = []
    for index, token in enumerate(tokens):
        name, previous = tokenize.tok_name[token.type], tokens[index - 1]
        if name == "FSTRING_END":
            quotes.pop()
        enclosing = quotes[:-1] if name == "FSTRING_MIDDLE" else quotes
        if enclosing:
            is_broken = "\n" in token.string and any(len(quote) == 1 for quote in enclosing)
            is_continued = token.start[0] > previous.end[0] and not previous.string.endswith("\n")
            has_gap = tokens[index - 2].string == "!" and token.start != previous.end
            has_quote = any(part in token.string for part in ("\\", *enclosing))
            if is_broken or is_continued or has_gap or has_quote or name == "COMMENT":
                yield token.start[0], 12, FIELD
        if name == "FSTRING_START":
            quotes.append(token.string.lstrip("fFrR"))


def in_node(node: ast.AST) -> Iterator[Newer]:
    match node:
        case ast.arg(_, ast.Starred()):
            yield node.lineno, 11, "* in an annotation"
        case ast.FormattedValue() if any(map(fields_in_format, fields_in_format(node))):
            yield node.lineno, 12, FIELD
        case ast.ListComp() | ast.SetComp() | ast.DictComp():
            if not is_async(node) and any(map(is_async, ast.walk(node))):
                yield node.lineno, 11, "an async comprehension inside a plain one"


def fields_in_format(field: ast.FormattedValue) -> list[ast.FormattedValue]:
    parts = getattr(field.format_spec, "values", [])
    return [part for part in parts if isinstance(part, ast.FormattedValue)]


def is_async(node: ast.AST) -> bool:
    return isinstance(node, COMPREHENSIONS) and any(each.is_async for each in node.generators)

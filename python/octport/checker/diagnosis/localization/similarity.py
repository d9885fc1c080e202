"""Token similarity between a Python statement and an Octave statement."""

import ast
from collections import Counter
from collections.abc import Iterable, Mapping

from octport.syntax import nodes

OPERATOR_SYMBOLS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.MatMult: "@",
    ast.Div: "/",
    ast.Pow: "**",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.BitXor: "^",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.USub: "-",
    ast.And: "and",
    ast.Or: "or",
    ast.Not: "not",
    ast.Invert: "~",
}
# Each canonical token, with the tokens of either language that are treated as equal to it.
_TOKEN_SYNONYMS = {
    "*": ".* @ dot matmul multiply outer",
    "/": "./ // divide",
    "^": ".^ ** power square matrix_power",
    "'": ".' T transpose",
    "\\": "solve lstsq",
    "&": "&& and logical_and",
    "|": "|| or logical_or",
    "!": "not ~ logical_not",
    "size": "shape len length numel rows columns",
    "max": "argmax maximum amax",
    "min": "argmin minimum amin",
    "sort": "argsort sorted",
    "find": "where nonzero flatnonzero",
    "mod": "% rem fmod remainder",
    "eig": "eigh eigvals",
    "chol": "cholesky",
    "repmat": "tile repeat",
    "[]": "hstack vstack column_stack concatenate c_ r_ array",
    ":": "range arange",
}
_CANONICAL_TOKENS = {
    token: canonical for canonical, tokens in _TOKEN_SYNONYMS.items() for token in tokens.split()
}
_IGNORED_TOKENS = {"np", "numpy", "math", "linalg"}


def count_python_tokens(
    python_nodes: Iterable[ast.AST], octave_names: Mapping[str, str]
) -> Counter[str]:
    """Count the tokens of `python_nodes`, with variables renamed by `octave_names`."""
    tokens = []
    for node in python_nodes:
        match node:
            case ast.Name(name):
                tokens.append(octave_names.get(name, name))
            case ast.Attribute(attr=name) | ast.Subscript(slice=ast.Constant(str(name))):
                tokens.append(name)
            case ast.Constant(int(number) | float(number)):
                tokens.append(f"{number:g}")
            case ast.BinOp(op=op) | ast.UnaryOp(op=op) | ast.BoolOp(op=op) | ast.Compare(ops=[op]):
                tokens.append(OPERATOR_SYMBOLS.get(type(op), ""))
            case ast.Slice(lower, upper) if lower or upper:
                tokens.append(":")
    return _count_canonical_tokens(tokens)


def count_octave_tokens(octave_nodes: Iterable[nodes.Node]) -> Counter[str]:
    tokens = []
    for node in octave_nodes:
        match node:
            case nodes.Name(token) | nodes.Binary(token) | nodes.Unary(token):
                tokens.append(token)
            case nodes.Field(name=token):
                tokens.append(token)
            case nodes.Number(number):
                tokens.append(f"{number:g}")
            case nodes.Range():
                tokens.append(":")
            case nodes.Matrix(rows) if rows:
                tokens.append("[]")
    return _count_canonical_tokens(tokens)


def compute_token_similarity(first: Counter[str], second: Counter[str]) -> float:
    """Return the Dice coefficient of two token multisets, from 0 (disjoint) to 1 (equal)."""
    return 2 * (first & second).total() / max(first.total() + second.total(), 1)


def normalize_name(name: str) -> str:
    """Return `name` in lower case without underscores, so that `numIters` equals `num_iters`."""
    return name.replace("_", "").lower()


def _count_canonical_tokens(tokens: list[str]) -> Counter[str]:
    return Counter(
        _CANONICAL_TOKENS.get(token, token) for token in tokens if token not in _IGNORED_TOKENS
    )

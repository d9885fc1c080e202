"""English descriptions and Python annotations of types."""

from collections.abc import Iterable

from octport.compiler.types import INTEGER_CLASSES, Type

_SCALAR_NAMES = {
    "bool": ("true or false", "bool"),
    "int": ("a whole number", "int"),
    "complex": ("a complex number", "complex"),
}
_ARRAY_ADJECTIVES = {"bool": "logical ", "complex": "complex ", "real": "float "}
_NON_NUMERIC_NAMES = {
    "text": ("text", "str"),
    "lines": ("a matrix of characters", "list[str]"),
    "cell": ("a cell array", "list"),
    "struct": ("a struct", "dict"),
    "map": ("a containers.Map", "dict"),
    "handle": ("a function", "Callable"),
    "file": ("an open file", "object"),
    "words": ("an open file", "object"),
    "nothing": ("nothing", "None"),
    "absent": ("a number", "float"),
}
_ARRAY_DESCRIPTIONS = {
    "empty": "empty",
    "row": "a {}row (1-D)",
    "column": "a {}column (1-D)",
    "matrix": "a {}matrix (2-D)",
    "cube": "a {}3-D array",
}


def describe_type(value_type: Type) -> str:
    return _get_description_and_annotation(value_type)[0]


def describe_type_recursively(value_type: Type) -> str:
    """Describe `value_type` with its item or field types, which the translation also assumes."""
    description = describe_type(value_type)
    if value_type.dtype == "map":
        return description
    item_type = value_type.item_type
    if item_type and item_type.dtype not in ("mixed", "unknown"):
        return f"{description}, each item {describe_type_recursively(item_type)}"
    fields = [
        f"{name}: {describe_type_recursively(field_type)}"
        for name, field_type in value_type.field_types
        if name
    ]
    return f"{description} of {{{'; '.join(fields)}}}" if fields else description


def format_annotation(value_types: Iterable[Type]) -> str:
    annotations = dict.fromkeys(
        _get_description_and_annotation(value_type)[1] for value_type in value_types
    )
    if "float" in annotations:
        annotations.pop("int", None)
    return " | ".join(annotations)


def join_words(words: Iterable[str], conjunction: str = "and") -> str:
    *leading, last = words
    return f"{', '.join(leading)} {conjunction} {last}" if leading else last


def _get_description_and_annotation(value_type: Type) -> tuple[str, str]:
    if value_type.is_array:
        template = _ARRAY_DESCRIPTIONS.get(value_type.shape, "a {}vector (1-D)")
        return template.format(_ARRAY_ADJECTIVES.get(value_type.dtype, "")), "np.ndarray"
    if value_type.is_numeric:
        return _SCALAR_NAMES.get(value_type.dtype, ("a number", "float"))
    if value_type.dtype in INTEGER_CLASSES:
        numpy_name = value_type.dtype if value_type.is_scalar else "ndarray"
        return f"a value of class {value_type.dtype}", f"np.{numpy_name}"
    if value_type.dtype == "struct" and value_type.is_list:
        return "a struct array", "list[dict]"
    return _NON_NUMERIC_NAMES.get(value_type.dtype, ("a value of no one kind", "object"))

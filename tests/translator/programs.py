"""A Hypothesis strategy for small Octave programs that are valid for any sizes m and n.

Hypothesis shrinks towards the first option of each choice, so the simplest option comes first.
An option that is listed twice is chosen twice as often.
"""

from hypothesis import strategies as st

PARAMETERS = "A, B, v, r, x, k"
MAX_STATEMENT_COUNT = 7

# A shape is a pair of sizes. Each is "1", "m", "n", or "?" for a size that is not tracked.
SCALAR = ("1", "1")
UNKNOWN_SHAPE = ("?", "?")
PARAMETER_SHAPES = {"A": ("m", "n"), "B": ("m", "n"), "v": ("m", "1"), "r": ("1", "n"), "x": SCALAR}
SIZE_EXPRESSIONS = {"1": "1", "m": "size(A, 1)", "n": "columns(A)"}
SHAPES = [(rows, columns) for rows in SIZE_EXPRESSIONS for columns in SIZE_EXPRESSIONS]

# Sums and products of quarters are exact, so rounding never affects a comparison.
UNARY_FUNCTIONS = ("abs", "floor", "ceil", "round", "fix", "sign", "-", "!", "double")
BINARY_OPERATORS = ("+", "-", ".*", "<", ">=", "==", "!=", "&", "|")
REDUCTIONS = ("sum", "max", "min", "any", "all", "median", "mode")
SHAPE_PRESERVING_FUNCTIONS = ("fliplr", "flipud", "cumsum", "sort")
SHAPE_CHANGING_FUNCTIONS = ("find", "unique", "cumsum", "sort", "diff", "size")
SCALAR_INDICES = ("1", "2", "end", "end - 1", "k", "k - 1", "min(k + 1, end)")
VECTOR_INDICES = (
    *(":", "2:end", "1:end - 1", "end:-1:1", "1:2:end", "k:-1:1", "k:end", "1:k", "2:k"),
    *("end:-2:1", "[1 k]", "[k; 1; 1]", "[end 1]", "1:k - 1:end"),
)
ALL_INDICES = SCALAR_INDICES + VECTOR_INDICES


@st.composite
def programs(draw):
    """The body of a function of PARAMETERS that returns its variables in the cell `out`."""
    shapes = dict(PARAMETER_SHAPES)
    lines = [draw(statements(shapes)) for _ in range(MAX_STATEMENT_COUNT)]
    return "\n".join([*filter(None, lines), f"out = {{{', '.join(shapes)}}};"])


@st.composite
def statements(draw, shapes):
    """A statement, or "" so that it can shrink away. A new variable is added to `shapes`."""
    return StatementGenerator(draw, shapes).generate_statement()


@st.composite
def expressions(draw, shapes, shape, depth):
    """An expression of `shape` over the variables in `shapes`, nested at most `depth` deep."""
    return ExpressionGenerator(draw, shapes, shape, depth).generate_expression()


class CodeGenerator:
    def __init__(self, draw, shapes):
        self.draw = draw
        self.shapes = shapes

    def choose(self, *options):
        return self.draw(st.sampled_from(options))


class StatementGenerator(CodeGenerator):
    def generate_statement(self):
        generate = self.choose(
            lambda: "",
            self.generate_definition,
            self.generate_definition,
            self.generate_selection,
            self.generate_indexed_assignment,
            self.generate_indexed_assignment,
            self.generate_loop,
        )
        return generate()

    def generate_definition(self):
        shape = self.choose(*SHAPES)
        value = self.generate_value(shape, depth=self.choose(0, 2, 3))
        return f"{self.add_variable(shape)} = {value};"

    def generate_selection(self):
        name, (rows, columns) = self.choose_array()
        form = self.choose("linear", "subscripts", "subscripts", "mask", "call", "call")
        if form == "call":
            value = f"{self.choose(*SHAPE_CHANGING_FUNCTIONS)}({name} + 0)"
            return f"{self.add_variable(UNKNOWN_SHAPE)} = {value};"
        if form == "linear":
            index = self.choose(*VECTOR_INDICES)
        elif form == "mask":
            index = f"{name} > {self.generate_value(SCALAR)}"
        else:
            index = f"{self.choose_index(rows)}, {self.choose_index(columns)}"
        transpose = self.choose("", "'")
        return f"{self.add_variable(UNKNOWN_SHAPE)} = {name}({index}){transpose};"

    def generate_indexed_assignment(self):
        name, (rows, columns) = self.choose_array()
        form = self.choose("linear", "element", "row", "column", "mask", "all")
        if form == "linear":
            return f"{name}({self.choose(*ALL_INDICES)}) = {self.generate_scalar()};"
        if form == "element":
            index = f"{self.choose_scalar_index(rows)}, {self.choose_scalar_index(columns)}"
            return f"{name}({index}) {self.choose('=', '+=')} {self.generate_scalar()};"
        if form == "row":
            index = self.choose_scalar_index(rows)
            return f"{name}({index}, :) = {self.generate_value(('1', columns))};"
        if form == "column":
            index = self.choose_scalar_index(columns)
            return f"{name}(:, {index}) = {self.generate_value((rows, '1'))};"
        if form == "mask":
            return f"{name}({self.generate_value((rows, columns))} > 0) = {self.generate_scalar()};"
        return f"{name}(:) = {self.generate_value((columns, rows))};"

    def generate_loop(self):
        """Return a loop that grows a new variable and assigns into an existing one."""
        name, (rows, _) = self.choose_array()
        row_count = SIZE_EXPRESSIONS[rows]
        loop_range = self.choose(
            f"1:{row_count}", f"{row_count}:-1:1", "2:k" if rows != "1" else "1"
        )
        item = self.choose(
            f"{name}(i, 1)", f"{name}(i, :)", f"{name}(i) * i", f"sum({name}(1:i - 1))"
        )
        assignment = self.generate_indexed_assignment()
        result = self.add_variable(UNKNOWN_SHAPE)
        append = self.choose(
            f"{result} = [{result}; {item}];",
            f"{result} = [{result}, {item}];",
            f"{result}(i, :) = {item};",
        )
        return f"{result} = [];\nfor i = {loop_range}\n  {append}\n  {assignment}\nend"

    def generate_scalar(self):
        return f"({self.generate_value(SCALAR)}) + 0.25"

    def generate_value(self, shape, depth=1):
        return self.draw(expressions(self.shapes, shape, depth))

    def add_variable(self, shape):
        name = f"t{len(self.shapes)}"
        self.shapes[name] = shape
        return name

    def choose_array(self):
        """Return the name and shape of a variable that is known not to be a scalar."""
        names = [
            name for name, shape in self.shapes.items() if shape not in (SCALAR, UNKNOWN_SHAPE)
        ]
        name = self.choose(*names)
        return name, self.shapes[name]

    def choose_index(self, size):
        return self.choose("1", ":") if size == "1" else self.choose(*ALL_INDICES)

    def choose_scalar_index(self, size):
        return "1" if size == "1" else self.choose(*SCALAR_INDICES)


class ExpressionGenerator(CodeGenerator):
    def __init__(self, draw, shapes, shape, depth):
        super().__init__(draw, shapes)
        self.shape = shape
        self.rows, self.columns = shape
        self.depth = depth

    def generate_expression(self):
        if self.depth == 0:
            return self.generate_leaf()
        generators = [
            self.generate_leaf,
            self.generate_transpose,
            self.generate_unary_call,
            self.generate_shape_preserving_call,
            self.generate_remainder,
            self.generate_reshape,
            self.generate_binary_operation,
            self.generate_outer_operation,
            self.generate_min_or_max,
            self.generate_matrix_product,
            self.generate_outer_product,
        ]
        if self.rows == "1":
            generators += [self.generate_column_reduction, self.generate_column_reduction]
        if self.columns == "1":
            generators += [self.generate_row_reduction, self.generate_row_reduction]
        generate = self.choose(*generators)
        return f"({generate()})"

    def generate_operand(self, rows, columns):
        return f"({self.draw(expressions(self.shapes, (rows, columns), self.depth - 1))})"

    def generate_broadcast_operand(self):
        shape = self.choose(self.shape, (self.rows, "1"), ("1", self.columns), SCALAR)
        return self.generate_operand(*shape)

    def generate_transpose(self):
        return f"{self.generate_operand(self.columns, self.rows)}'"

    def generate_unary_call(self):
        return f"{self.choose(*UNARY_FUNCTIONS)}({self.generate_operand(*self.shape)} / 2)"

    def generate_shape_preserving_call(self):
        function = self.choose(*SHAPE_PRESERVING_FUNCTIONS)
        return f"{function}({self.generate_operand(*self.shape)} + 0)"

    def generate_remainder(self):
        function = self.choose("mod", "rem")
        return (
            f"{function}({self.generate_operand(*self.shape)} + 0, {self.choose('2', '-3', 'k')})"
        )

    def generate_reshape(self):
        operand = self.generate_operand(self.columns, self.rows)
        return (
            f"reshape({operand}, {SIZE_EXPRESSIONS[self.rows]}, {SIZE_EXPRESSIONS[self.columns]})"
        )

    def generate_binary_operation(self):
        left = self.generate_operand(*self.shape)
        return f"{left} {self.choose(*BINARY_OPERATORS)} {self.generate_broadcast_operand()}"

    def generate_outer_operation(self):
        left = self.generate_operand(self.rows, "1")
        return f"{left} {self.choose(*BINARY_OPERATORS)} {self.generate_operand('1', self.columns)}"

    def generate_min_or_max(self):
        left = self.generate_operand(*self.shape)
        return f"{self.choose('max', 'min')}({left} + 0, {self.generate_broadcast_operand()})"

    def generate_matrix_product(self):
        inner_size = self.choose("m", "n")
        left = self.generate_operand(self.rows, inner_size)
        return f"{left} * {self.generate_operand(inner_size, self.columns)}"

    def generate_outer_product(self):
        left = self.generate_operand(self.rows, "1")
        return f"{left} * {self.generate_operand('1', self.columns)}"

    def generate_column_reduction(self):
        operand = self.generate_operand(self.choose("m", "n"), self.columns)
        return self.generate_reduction(operand, dimension=self.choose(None, 1))

    def generate_row_reduction(self):
        operand = self.generate_operand(self.rows, self.choose("m", "n"))
        return self.generate_reduction(operand, dimension=2)

    def generate_reduction(self, operand, dimension):
        function = self.choose(*REDUCTIONS)
        if dimension is None:
            return f"{function}({operand} + 0)"
        if function in ("max", "min"):
            return f"{function}({operand} + 0, [], {dimension})"
        return f"{function}({operand} + 0, {dimension})"

    def generate_leaf(self):
        """Return a variable, a transpose or slice of one, or a constant array."""
        references = [name for name, shape in self.shapes.items() if shape == self.shape]
        references += [
            f"{name}'" for name, shape in self.shapes.items() if shape == self.shape[::-1]
        ]
        for name, (rows, columns) in self.shapes.items():
            row_index = get_index_template(rows, self.rows)
            column_index = get_index_template(columns, self.columns)
            if row_index and column_index and (rows, columns) != UNKNOWN_SHAPE:
                references.append(f"{name}({row_index}, {column_index})")
        row_count, column_count = SIZE_EXPRESSIONS[self.rows], SIZE_EXPRESSIONS[self.columns]
        template = self.choose(
            *references,
            *references,
            f"ones({row_count}, {column_count})",
            f"repmat((1:{row_count})', 1, {column_count})",
        )
        return template.format(*(self.choose(*SCALAR_INDICES) for _ in range(template.count("{}"))))


def get_index_template(size, result_size):
    """Return the index that reduces `size` to `result_size`, with "{}" for any scalar, or None."""
    if size == result_size:
        return ":"
    return "{}" if result_size == "1" else None

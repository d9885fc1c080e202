"""Plotting built-ins with variable series and options. Fixed-arity ones are library rules."""

import ast
from collections.abc import Sequence
from pathlib import PureWindowsPath

from octport.compiler.builtins.call import BuiltinCall, register_builtin
from octport.compiler.builtins.rule_expansion import translate_by_rule
from octport.compiler.codegen.conversions import to_matrix, to_vector
from octport.compiler.codegen.dispatch import compile_expression
from octport.compiler.codegen.handles import record_callback_signature
from octport.compiler.codegen.python_expressions import (
    OMITTED_CALL,
    TypedExpression,
    emit_expression,
    fill_template,
    get_literal_elements,
)
from octport.compiler.codegen.python_statements import emit_statement
from octport.compiler.errors import UnsupportedError
from octport.compiler.types import FLOAT, TEXT, VOID, Type
from octport.syntax.nodes import CellIndex, Colon, Expression, String

# Octave's option names, in lower case, and matplotlib's keywords.
_LINE_OPTIONS = {
    "linewidth": "linewidth",
    "linestyle": "linestyle",
    "color": "color",
    "marker": "marker",
    "markersize": "markersize",
    "markerfacecolor": "markerfacecolor",
    "markeredgecolor": "markeredgecolor",
    "displayname": "label",
}
_FONT_OPTIONS = {name: name for name in ("fontsize", "fontweight", "color", "rotation")}
# Options that apply only to Octave's renderer.
_IGNORED_OPTIONS = (
    "interpreter",
    "edgecolor",
    "facecolor",
    "showtext",
    "fontname",
    "handlevisibility",
)
_LEGEND_LOCATIONS = {"north": "upper", "south": "lower", "east": "right", "west": "left"}
_COLOR_CODES = "krgbymcw"
_GRAPHICS_HANDLE_TYPE = Type("scalar", "graphic")
_AXES_3D = "plt.gca() if plt.gcf().axes and plt.gca().name == '3d' else plt.axes(projection='3d')"


@register_builtin("hold", "drawnow", "shading", "box", "view", "shg", "refresh", "rotate3d", "set")
def _translate_ignored_plot_command(call: BuiltinCall) -> TypedExpression:
    """Omit commands that matplotlib does not need, or that only restyle a figure."""
    return OMITTED_CALL


@register_builtin("plot", "semilogx", "semilogy", "loglog", "stem", "plot3")
def _translate_plot(call: BuiltinCall) -> TypedExpression:
    args, options = _split_plot_options(call, _LINE_OPTIONS)
    series: list[TypedExpression] = []
    consecutive_array_count = 0
    for index, arg in enumerate(args):
        consecutive_array_count = 0 if arg.type.dtype == "text" else consecutive_array_count + 1
        ends_series = index + 1 == len(args) or args[index + 1].type.dtype == "text"
        if ends_series and consecutive_array_count % 2 and call.name != "plot3":
            # Octave plots a y with no x against 1, 2, 3 and so on.
            y = arg if arg.type.ndim else to_vector(arg)
            series.append(emit_expression(arg.type, "np.arange(1, np.size(y, 0) + 1)", y=y))
        if isinstance(style := arg.type.constant, str) and ";" in style:
            style, label, *_ = style.split(";")
            arg = emit_expression(arg.type, "s", s=style)
            options["label"] = ast.Constant(label)
        series.append(arg)
    function = f"({_AXES_3D}).plot" if call.name == "plot3" else f"plt.{call.name}"
    return _emit_plot_call(call, function, series, options)


@register_builtin("xlabel", "ylabel", "zlabel", "title", "text")
def _translate_label(call: BuiltinCall) -> TypedExpression:
    args, options = _split_plot_options(
        call, _FONT_OPTIONS, first_option_index=3 if call.name == "text" else 1
    )
    args = [
        emit_expression(TEXT, "'\\n'.join(c)", c=arg) if arg.type.is_list else arg for arg in args
    ]
    function = f"({_AXES_3D}).set_zlabel" if call.name == "zlabel" else f"plt.{call.name}"
    return _emit_plot_call(call, function, args, options)


@register_builtin("legend")
def _translate_legend(call: BuiltinCall) -> TypedExpression:
    args, options = _split_plot_options(call, {"location": "loc", "fontsize": "fontsize"})
    if isinstance(location := options.get("loc"), ast.Constant):
        compass_point = str(location.value).lower()
        sides = [side for name, side in _LEGEND_LOCATIONS.items() if name in compass_point]
        options["loc"] = ast.Constant(" ".join(sides) if len(sides) == 2 else "best")
    if call.get_string_constant(0) in ("show", "on", "off", "boxoff"):
        args = []
    is_cell_of_labels = len(args) == 1 and args[0].type.dtype == "cell"
    if args and not is_cell_of_labels:
        args = [emit_expression(VOID, "[*x]", x=args)]
    return _emit_plot_call(call, "plt.legend", args, options)


@register_builtin("fplot", "ezplot")
def _translate_function_plot(call: BuiltinCall) -> TypedExpression:
    function, limits, *style = call.require_arg_count(2, 3)
    if function.type.dtype != "handle":
        raise UnsupportedError(f"{call.name} is translated only for a function handle")
    record_callback_signature(function, [FLOAT], 1, call.node, call.builder)
    points = emit_expression(VOID, "np.linspace(*x[:2], 200)", x=limits)
    heights = emit_expression(VOID, "[*map(f, x)]", f=function, x=points)
    return _emit_plot_call(call, "plt.plot", [points, heights, *style], {})


@register_builtin("print", "saveas")
def _translate_save_figure(call: BuiltinCall) -> TypedExpression:
    strings = (node.value for node in call.arg_nodes if isinstance(node, String))
    file_name = next((string for string in strings if not string.startswith("-")), None)
    if file_name is None:
        raise UnsupportedError(
            f"{call.name} is translated only for a file name that is a string literal"
        )
    # Drop the directory: verification runs this call, and may write only in its scratch directory.
    return _emit_plot_call(call, "plt.savefig", [ast.Constant(PureWindowsPath(file_name).name)], {})


@register_builtin("figure")
def _translate_figure(call: BuiltinCall) -> TypedExpression:
    number_args = call.args[:1] if call.args and call.args[0].type.is_numeric else []
    return _emit_plot_call(call, "plt.figure", number_args, {})


@register_builtin("close")
def _translate_close(call: BuiltinCall) -> TypedExpression:
    return _emit_plot_call(call, "plt.close", call.args[:1], {})


@register_builtin("axis")
def _translate_axis(call: BuiltinCall) -> TypedExpression:
    if not call.args or call.args[-1] is OMITTED_CALL or call.nargout:
        raise UnsupportedError("reading the limits of the axes is not translated")
    *leading, last = call.args
    if last.type.constant == "ij":
        return _emit_plot_call(call, "plt.gca().invert_yaxis", [], {})
    call.builder.prelude += [emit_statement("plt.axis(x)", x=arg) for arg in leading]
    if last.type.dtype != "text" and last.aliased_variables:
        last = emit_expression(VOID, "x[:4]", x=last)  # plt.axis takes only the x and y limits
    return _emit_plot_call(call, "plt.axis", [last], {})


@register_builtin("grid")
def _translate_grid(call: BuiltinCall) -> TypedExpression:
    return _emit_plot_call(
        call, "plt.grid", [emit_expression(VOID, repr(call.get_string_constant(0) != "off"))], {}
    )


@register_builtin("contour", "contourf")
def _translate_contour(call: BuiltinCall) -> TypedExpression:
    args, options = _split_plot_options(
        call, {"linewidth": "linewidths", "linecolor": "colors", "color": "colors"}
    )
    if args and args[-1].type.dtype == "text":
        options["colors"] = fill_template("s.strip('-.:')", s=args.pop())
    if len(args) in (2, 4):  # [0 0] means one level, and matplotlib requires increasing levels
        levels = args.pop()
        options["levels"] = (
            levels.node if levels.type.is_scalar else fill_template("np.unique(x)", x=levels)
        )
    return _emit_plot_call(call, f"plt.{call.name}", args, options)


@register_builtin("surf", "mesh", "surfc")
def _translate_surface(call: BuiltinCall) -> TypedExpression:
    args, _ = _split_plot_options(call, {})
    if len(args) not in (1, 3):
        raise UnsupportedError(f"{call.name} is translated for Z, or for x, y and Z")
    if len(args) == 1:
        args = [
            emit_expression(VOID, "np.arange(1, z.shape[k] + 1)", z=args[0], k=k) for k in (1, 0)
        ] + args
    x, y, z = args
    grid = (
        [x.node, y.node]
        if x.type.ndim == 2
        else [ast.Starred(fill_template("np.meshgrid(x, y)", x=x, y=y))]
    )
    method = "plot_wireframe" if call.name == "mesh" else "plot_surface"
    options = {} if call.name == "mesh" else {"cmap": fill_template("'viridis'")}
    return _emit_plot_call(call, f"plt.axes(projection='3d').{method}", [*grid, z], options)


@register_builtin("scatter", "scatter3")
def _translate_scatter(call: BuiltinCall) -> TypedExpression:
    args, options = _split_plot_options(call, {"linewidth": "linewidths", "marker": "marker"})
    axis_count = 3 if call.name == "scatter3" else 2
    style_args = [arg for arg in args[axis_count:] if arg.type.constant != "filled"]
    for keyword, arg in zip(("s", "c"), style_args, strict=False):
        if isinstance(arg.type.constant, str) and arg.type.constant not in _COLOR_CODES:
            options["marker"] = arg.node
        elif arg.type.dtype == "text":
            options["c"] = arg.node
        elif not arg.type.is_null_matrix:
            options[keyword] = arg.node
    function = f"({_AXES_3D}).scatter" if axis_count == 3 else "plt.scatter"
    return _emit_plot_call(call, function, args[:axis_count], options)


@register_builtin("quiver")
def _translate_quiver(call: BuiltinCall) -> TypedExpression:
    args, _ = _split_plot_options(call, {})
    if len(args) < 4 or not all(arg.type.is_numeric for arg in args[:4]):
        raise UnsupportedError("quiver is translated for x, y, u and v")
    scale_options = {
        "angles": fill_template("'xy'"),
        "scale_units": fill_template("'xy'"),
        "scale": fill_template("1"),
    }
    return _emit_plot_call(call, "plt.quiver", args[:4], scale_options)


@register_builtin("imagesc", "imshow", "image")
def _translate_image(call: BuiltinCall) -> TypedExpression:
    image, *limits = call.require_arg_count(1, 2)
    options = {"aspect": fill_template("'auto'")} if call.name != "imshow" else {}
    if limits:
        options["clim"] = limits[0].node
    return _emit_plot_call(call, "plt.imshow", [to_matrix(image)], options)


@register_builtin("colormap")
def _translate_colormap(call: BuiltinCall) -> TypedExpression:
    names = [getattr(node, "name", getattr(node, "value", None)) for node in call.arg_nodes]
    if len(names) != 1 or names[0] not in ("gray", "jet", "hot", "cool", "hsv", "bone", "viridis"):
        raise UnsupportedError("colormap is translated only for the name of a supported colormap")
    return _emit_plot_call(call, "plt.set_cmap", [ast.Constant(names[0])], {})


@register_builtin("hsv", "jet", "gray")
def _translate_palette(call: BuiltinCall) -> TypedExpression:
    (count,) = call.require_arg_count(1)
    template = "plt.get_cmap(name)(np.arange(n) / n)[:, :3]"
    return emit_expression(Type("matrix", "float"), template, name=call.name, n=count)


@register_builtin("colorbar")
def _translate_colorbar(call: BuiltinCall) -> TypedExpression:
    return _emit_plot_call(call, "plt.colorbar", [], {})


@register_builtin("subplot", "bar", "hist", "stairs")
def _translate_plot_by_rule(call: BuiltinCall) -> TypedExpression:
    args, _ = _split_plot_options(call, {})
    if call.nargout and call.name == "hist":
        return _emit_histogram_counts(call, args)
    if call.name == "subplot" and len(args) == 1:
        return _emit_plot_call(call, "plt.subplot", args, {})
    return translate_by_rule(call.replace_args(*(arg for arg in args if arg.type.is_numeric)))


def _emit_histogram_counts(call: BuiltinCall, args: list[TypedExpression]) -> TypedExpression:
    if call.nargout > 1 or [arg.type.ndim for arg in args] != [1, 1]:
        raise UnsupportedError(
            "the counts of hist are translated only for a vector and its bins' centres"
        )
    template = "np.bincount(np.searchsorted((c[:-1] + c[1:]) / 2, v), minlength=len(c))"
    return emit_expression(Type("row", "int"), template, v=args[0], c=args[1])


def _split_plot_options(
    call: BuiltinCall, keywords: dict[str, str], first_option_index: int = 0
) -> tuple[list[TypedExpression], dict[str, ast.expr]]:
    """Return the positional arguments, and the 'Name', value pairs as keyword arguments.

    `keywords` maps option names to matplotlib's keywords. Other recognized options are dropped.
    """
    option_names = {*keywords, *_LINE_OPTIONS, *_FONT_OPTIONS, *_IGNORED_OPTIONS}
    args: list[TypedExpression] = []
    options: dict[str, ast.expr] = {}
    remaining_args = enumerate(_emit_plot_argument(call, node) for node in call.arg_nodes)
    for index, arg in remaining_args:
        name = str(arg.type.constant).lower()
        if name in option_names and first_option_index <= index < len(call.arg_nodes) - 1:
            _, value = next(remaining_args)
            if name in keywords:
                options[keywords[name]] = _unwrap_array_literal(value)
        else:
            args.append(arg)
    return args, options


def _emit_plot_argument(call: BuiltinCall, node: Expression) -> TypedExpression:
    if isinstance(node, CellIndex) and node.args == (Colon(),):  # as in plot(x, y, varargin{:})
        return TypedExpression(ast.Starred(compile_expression(node.base, call.builder).node), TEXT)
    return compile_expression(node, call.builder)


def _unwrap_array_literal(arg: TypedExpression | ast.expr) -> ast.expr:
    """Replace `np.array([...])` with the list, which matplotlib also accepts."""
    if not isinstance(arg, TypedExpression):
        return arg
    return ast.List(elements) if (elements := get_literal_elements(arg)) else arg.node


def _emit_plot_call(
    call: BuiltinCall,
    function: str,
    args: Sequence[TypedExpression | ast.expr],
    options: dict[str, ast.expr],
) -> TypedExpression:
    call.builder.effects.has_plots = True
    positional = list(map(_unwrap_array_literal, args))
    keywords = [ast.keyword(name, value) for name, value in options.items()]
    return TypedExpression(
        ast.Call(fill_template(function), positional, keywords),
        _GRAPHICS_HANDLE_TYPE if call.nargout else VOID,
    )

"""Stubs for the plotting and interactive functions, so that scripts run unattended."""

from pathlib import Path

_STUBBED_FUNCTIONS = """
annotation area axes bar barh beep box camlight caxis cla clabel clc clf clim close colorbar
colormap contour contour3 contourf daspect diary drawnow errorbar ezplot figure fill fplot gca gcf
get grid histogram hold image imagesc imshow kbhit legend light lighting line loglog mesh meshc
more newplot patch pause pbaspect pcolor pie plot plot3 plotyy polar print quiver quiver3 rectangle
refresh rotate3d saveas scatter scatter3 semilogx semilogy set sgtitle shading shg spy stairs stem
stem3 subplot surf surfc text title view waitbar waitforbuttonpress xlabel xticklabels xticks
ylabel yticklabels yticks zlabel
"""
# The Octave expression that each stub returns for every requested output.
_RETURN_VALUES = dict.fromkeys(_STUBBED_FUNCTIONS.split(), "1") | {
    "axis": "[0 1 0 1]",
    "xlim": "[0 1]",
    "ylim": "[0 1]",
    "zlim": "[0 1]",
}


def write_stubs(directory: Path) -> None:
    directory.mkdir()
    for name, result in _RETURN_VALUES.items():
        body = f"varargout = cell(1, nargout); varargout(:) = {{{result}}};"
        (directory / f"{name}.m").write_text(
            f"function varargout = {name}(varargin)\n{body}\nend\n"
        )

"""The bundled originals and their ports, in the order of the course."""

import ast
import re
from dataclasses import dataclass

from octport.guide.line_alignment import LinePair, align_lines
from octport.resources import ORIGINALS_DIRECTORY, PORTS_DIRECTORY
from octport.syntax import extract_help_text, parse_source

_FUNCTIONS_BY_SUBJECT = {
    "Linear regression": """gradientDescent computeCost gradientDescentLoop gradientDescentTol
        gradientDescentDecay featureNormalize normalEqn costGrid demoGradientDescent""",
    "Logistic regression": """sigmoid costFunction costFunctionReg mapFeature trainLogistic
        oneVsAll predictOneVsAll""",
    "Neural networks": "nnCostFunction computeNumericalGradient",
    "Clustering and PCA": "findClosestCentroids computeCentroids runkMeans pca",
    "Anomalies and recommendations": "estimateGaussian multivariateGaussian cofiCostFunc",
}


@dataclass(frozen=True)
class PortPair:
    name: str
    octave_source: str
    python_source: str

    @property
    def summary(self) -> str:
        return self._split_docstring()[0]

    @property
    def trap(self) -> str:
        traps = (text for text in self._split_docstring() if text.startswith("Trap: "))
        return next(traps, "").removeprefix("Trap: ")

    @property
    def help_paragraphs(self) -> list[str]:
        """The paragraphs of the original's help text, without its signature and "See also"."""
        paragraphs = extract_help_text(parse_source(self.octave_source)).split("\n\n")[1:]
        return [text for text in paragraphs if not text.lstrip().startswith("See also")]

    @property
    def line_pairs(self) -> list[LinePair]:
        """The aligned lines, without test blocks, private functions and the `__main__` block."""
        octave = self.octave_source.partition("\n%!")[0]
        python = re.split(r"\n(?:def _|if __name__)", self.python_source)[0]
        return align_lines(octave.rstrip() + "\n", python.rstrip() + "\n")

    def _split_docstring(self) -> list[str]:
        module = ast.parse(self.python_source)
        functions = (node for node in module.body if isinstance(node, ast.FunctionDef))
        docstring = ast.get_docstring(next(functions, module)) or ""
        return [" ".join(paragraph.split()) for paragraph in docstring.split("\n\n")]


def load_port_pairs_by_subject() -> dict[str, list[PortPair]]:
    subjects = {subject: names.split() for subject, names in _FUNCTIONS_BY_SUBJECT.items()}
    listed_names = {name for names in subjects.values() for name in names}
    subjects["More"] = sorted(
        {file.stem for file in ORIGINALS_DIRECTORY.glob("*.m")} - listed_names
    )
    return {
        subject: list(map(read_port_pair, names)) for subject, names in subjects.items() if names
    }


def read_port_pair(name: str) -> PortPair:
    octave_source = (ORIGINALS_DIRECTORY / f"{name}.m").read_text(encoding="utf-8")
    python_source = (PORTS_DIRECTORY / f"{name}.py").read_text(encoding="utf-8")
    return PortPair(name, octave_source, python_source)

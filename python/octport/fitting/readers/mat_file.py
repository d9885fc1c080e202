"""Reading a binary .mat file."""

import warnings
from typing import BinaryIO

lazy from scipy.io import loadmat, whosmat

from octport.errors import OctportError
from octport.fitting.readers.options import ReadOptions
from octport.fitting.readers.stream import DataSource
from octport.fitting.readers.variables import (
    RESAVE_ADVICE,
    build_in_memory_source,
    select_data_variables,
)

_NON_NUMERIC_CLASSES = ("char", "cell", "struct", "object", "function")


def read_mat(file: BinaryIO, options: ReadOptions) -> DataSource:
    try:
        with warnings.catch_warnings(action="ignore"):
            shapes = {
                name: () if class_name in _NON_NUMERIC_CLASSES else shape
                for name, shape, class_name in whosmat(file)
            }
            names = select_data_variables(shapes)
            values = loadmat(file, variable_names=names)
    except OctportError, MemoryError:
        raise
    except Exception as error:  # SciPy raises many exception types for a corrupt file
        raise OctportError(
            "this .mat file is damaged, or was saved with -binary, -zip, -hdf5 or -v7.3. "
            + RESAVE_ADVICE
        ) from error
    return build_in_memory_source(names, values, options)

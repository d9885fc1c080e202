"""Conditions under which the generated NumPy code matches Octave, listed under `Assumes:`."""

from enum import StrEnum


class Precondition(StrEnum):
    """`{}` is a placeholder for the names of the functions or variables concerned."""

    MULTIPLE_ROWS = "a matrix given to {} has several rows"
    MULTIPLE_ROWS_AND_COLUMNS = "a matrix given to {} has several rows and columns"
    MULTIPLE_VALUES = "{} is given several values"
    NON_EMPTY = "{} has at least one number to choose from"
    NO_NAN = "{} is given no NaN"
    NON_NEGATIVE = "{} is given no negative number"
    MAGNITUDE_AT_MOST_ONE = "{} is given numbers from -1 to 1"
    REAL_RESULT = "{} gives real numbers"
    REAL_COMPARISON = "numbers that are compared or sorted are real"
    MULTIPLE_POINTS = "{} is asked for several points"
    MORE_POINTS_THAN_DEGREE = "{} is given more points than its degree"
    NONZERO_DIVISOR = "no plain number is divided by 0"
    SAFE_MODULUS = "the divisor of {} is not 0, nor a fraction that goes in evenly"
    NONSINGULAR = "no matrix that is solved or inverted is singular"
    ASSIGNMENT_IN_BOUNDS = "no assignment runs past the end of {}"
    FINITE_FORMAT_ARGUMENT = "a number that becomes text is finite, and below 1e15"
    NON_EMPTY_FORMAT_ARGUMENT = "an array that becomes text is not empty"
    ONE_CONVERSION_PER_VALUE = "a template made by repmat has one conversion for each value"
    NO_OVERLAPPING_MATCHES = "what {} replaces never overlaps itself"
    NON_EMPTY_PATTERN = "what {} looks for is not empty"
    NUMERIC_TEXT = "the text given to {} is one number"
    DIGITS_ONLY = "the text given to {} is nothing but digits"
    MULTIPLE_CHAR_COLUMNS = "a matrix of characters that is transposed has several columns"
    NON_EMPTY_CHAR_ROWS = "no text that is stacked into a matrix is empty"
    ALL_LABELS_PRESENT = "accumarray finds every label, where it takes the max or min"
    NO_INTEGER_SATURATION = "a number that meets {} is whole, and no result passes it"

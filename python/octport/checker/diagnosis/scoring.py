"""The tuned constants that pair definitions, rank suspect lines and order repair candidates.

They were tuned together on the planted faults. After a change, run
`python -m tests.bench.check_scores`.
"""

from enum import IntEnum

# Pairing. The score of a Python definition and an Octave definition is the sum of a value, a
# location, a name and a token term. Pairs are chosen greedily, highest score first.
MIN_PAIR_SCORE = 3.0

# The value term is the mean of these over the first events of the Python definition.
SCORED_EVENT_COUNT = 4
DISTINCTIVE_VALUE_SCORE = 5.0
COMMON_VALUE_SCORE = 1.5
SIZE_MISMATCH_PENALTY = 1.0  # one value is a scalar and the other an array

# The location term is the weight times the sum of those that apply.
LOCATION_WEIGHT = 0.5
SAME_FUNCTION_SCORE = 2
SAME_PARAMETER_INDEX_SCORE = 4
SAME_DEPTH_SCORE = 1
SAME_DEPTH_LOOP_SCORE = 3  # replaces SAME_DEPTH_SCORE for a loop header
SAME_POSITION_SCORE = 1
POSITION_DISTANCE_PENALTY = 2  # multiplies the difference in relative position

# The name term is the weight times the first that applies.
NAME_WEIGHT = 3.0
BOUND_PARAMETER_SCORE = 2.0  # the binding maps the Python parameter to the Octave one
BOUND_OUTPUT_SCORE = 1.0  # a returned value and the last definition of its Octave output
BOTH_UNNAMED_SCORE = 0.5  # conditions and while loops
SAME_NAME_SCORE = 1.0
SAME_NORMALIZED_NAME_SCORE = 0.8
INFERRED_NAME_SCORE = 0.5  # the signature or the previous round paired these variables
NAME_CONFLICT_SCORE = -0.5  # the signature gives the Python variable another Octave name

# The token term is the weight times the token similarity of the two statements.
TOKEN_WEIGHT = 4.0


class SuspectRank(IntEnum):
    """How unlikely a line is to contain the fault."""

    FIRST_DIVERGENCE = 0
    UNEXPLAINED = 1  # raises the error, or has an earlier mismatch with no Octave counterpart
    DIRECT_DEPENDENCY = 2
    UPSTREAM = 3
    UNRELATED = 5


class EditCost(IntEnum):
    """How unspecific an edit is: the more correct code it matches, the later it is tried."""

    KNOWN_PITFALL = 0  # matches only a known pitfall
    VERY_LOW = 1
    LOW = 2
    MEDIUM = 3
    HIGH = 4
    TYPO = 5  # matches almost any line
    FROM_ORIGINAL = 6  # copies a subexpression from the Octave source
    REWRITE = 9


# Candidates are tried in order of cost: the line's SuspectRank plus the EditCost, adjusted by:
DETECTED_CAUSE_BONUS = 1.0  # the symptom alone identifies the edit's cause
UNSUPPORTED_TYPO_PENALTY = 0.5  # the original's tokens do not suggest the typo
DISTANT_LINE_PENALTY = 0.3  # for each suspect line before it, beyond NEAR_LINE_COUNT
NEAR_LINE_COUNT = 10
ALTERNATIVE_BINDING_PENALTY = 2.5  # multiplies the index of the binding, most likely first

# An edit from a library entry follows the causes' own specific edits, which are smaller.
WRONG_FORM_COST = EditCost.LOW + 0.25  # the port has the entry's `wrong` code
LOOKALIKE_FORM_COST = EditCost.LOW + 0.75
UNPAIRED_OPERATION_PENALTY = 1  # the built-in is not on the paired Octave line

# A combination of edits costs as much as its cheapest edit, plus these. Typos have no line penalty,
# because they are often copied. A mistake on two lines is as likely to be on five.
COMBINED_EDIT_PENALTY = 0.1  # for each edit
SINGLE_LINE_COMBINATION_PENALTY = 2
MULTI_LINE_COMBINATION_PENALTY = 3
# Repairing every occurrence of a known pitfall takes one run and often succeeds.
MAX_REPEATED_PITFALL_COST = 3.5

# A more readable alternative to a valid candidate may cost this much more.
ALTERNATIVE_COST_MARGIN = 1

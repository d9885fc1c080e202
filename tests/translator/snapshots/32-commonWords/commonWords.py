import re

import numpy as np


def commonWords(text: str, top: int) -> tuple[str, np.ndarray]:
    """the most used words in a sentence

    Assumes:
        text: text
        top: a whole number
        sort is given no NaN
        a number that becomes text is finite, and below 1e15
    """
    text = text.lower()
    text = "".join(
        text[k_]
        for k_ in np.delete(
            np.arange(len(text)),
            (np.array(list(text), dtype=str) == ",")
            | (np.array(list(text), dtype=str) == "."),
        )
    )
    # a run of separators counts as one
    words = re.split(f"(?:{re.escape(' ')})+", text.strip())
    seen = []
    counts = np.array([], dtype=float)
    for i in range(len(words)):
        k = (
            np.flatnonzero(np.array([name == words[i] for name in seen], dtype=bool))
            + 1
        )
        if k.size == 0:
            seen.append(words[i])
            counts = np.append(counts, 1)
        else:
            # Octave grows an array to fit
            counts = np.pad(counts, (0, max(np.max(k, initial=0) - len(counts), 0)))
            counts[k - 1] = counts[k - 1] + 1
    # ties keep their order
    counts, order = np.sort(counts)[::-1], np.argsort(-counts, kind="stable") + 1
    seen = [seen[k_] for k_ in order - 1]
    report = ""
    for i in range(min(top, len(seen))):
        report = (
            report
            + seen[i]
            + "="
            + f"{counts[i]:.{5 + int(np.log10(max(1, abs(counts[i]))))}g}"
            + "; "
        )
    report = report[:-2]
    return report, counts

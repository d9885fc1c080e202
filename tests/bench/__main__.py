"""`make bench`: print every figure in docs/benchmarks.md, or those of the named parts."""

import sys
from importlib import import_module

MODULES_BY_PART = {
    "check": "check_scores",
    "translate": "translate_scores",
    "fit": "fit",
    "speed": "check_speed",
    "commands": "commands",
}

selected_parts = sys.argv[1:] or list(MODULES_BY_PART)
del sys.argv[1:]  # each part parses the command line itself
if unknown_parts := set(selected_parts) - set(MODULES_BY_PART):
    sys.exit(
        f"There is no benchmark {', '.join(unknown_parts)}. "
        f"Choose from: {', '.join(MODULES_BY_PART)}."
    )
for part in selected_parts:
    print(f"\n## {part}\n", flush=True)
    import_module(f"tests.bench.{MODULES_BY_PART[part]}").main()

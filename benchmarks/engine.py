"""Time the engine beside its peers, check that the answers agree, and print the ratios as Markdown.

python -m benchmarks.engine [SECTION ...]
"""

import argparse
import os
import platform
from importlib import import_module
from importlib.metadata import version

from benchmarks.engine_timing import RATIO_HEADINGS, keep_freed_memory, print_table

# Each section's module, title and headings. Modules load on demand, as only some need TensorFlow.
SECTIONS = {
    "fits": ("engine_fits", "Exact fit", RATIO_HEADINGS),
    "memory": ("engine_fits", "Extra memory on NumPy", ("work", "peak", "of the input", "target")),
    "shortcut": ("engine_descents", "Squared loss, which reads the data once", RATIO_HEADINGS),
    "passes": ("engine_descents", "Losses that need a pass per step", RATIO_HEADINGS),
    "textbook": ("engine_textbook", "Against the textbook loop", RATIO_HEADINGS),
    "batches": ("engine_descents", "Mini-batches", RATIO_HEADINGS),
    "pages": ("engine_descents", "What the pages wait for", ("work", "time")),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; all by default")
    chosen = parser.parse_args().sections or list(SECTIONS)
    if unknown := set(chosen) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    keep_freed_memory()
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
    libraries = ", ".join(
        f"{name} {version(name)}" for name in ("numpy", "scipy", "scikit-learn", "tensorflow", "keras")
    )
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, {libraries}.")
    print("Best of several runs, in float64. A ratio is the fastest peer's time over our faster backend's.")
    for section in chosen:
        module, title, headings = SECTIONS[section]
        print_table(title, headings, getattr(import_module(f"benchmarks.{module}"), section)())


if __name__ == "__main__":
    main()

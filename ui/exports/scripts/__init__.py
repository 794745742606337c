"""A run as a short script that needs nothing from this project."""

from .expectations import expectation
from .libraries import LIBRARIES, obstacle
from .problems import needs_data_file
from .writer import write_script

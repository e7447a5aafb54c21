"""Whether PyBullet is there, and how to get it."""

import importlib.util

from overhand.errors import missing_extra

HOW_TO_INSTALL = (
    f"PyBullet is not installed. {missing_extra('The physics scene', 'physics')} On Windows that compiles it, so first "
    "install Microsoft's C++ Build Tools; or, in a conda environment, run `conda install -c conda-forge pybullet`."
)


def has_pybullet() -> bool:
    return importlib.util.find_spec("pybullet") is not None

"""The `stator` command, which is a program inside the package."""

import os
import sys
from pathlib import Path


def main() -> None:
    # It takes this process's place, so signals and the exit status need no passing on.
    os.execv(Path(__file__).parent / "bin/stator", ["stator", *sys.argv[1:]])


if __name__ == "__main__":
    main()

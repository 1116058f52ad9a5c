import sys

from spvmod.cli.main import main

if __name__ == "__main__":
    sys.exit(main())

import sys

from hipgen.cli import main

sys.exit(main())

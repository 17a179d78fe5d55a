import sys

from thew._cli import main

sys.exit(main())

import sys

from thew._cli.main import main

sys.exit(main())

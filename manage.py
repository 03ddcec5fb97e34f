#!/usr/bin/env python
"""The `dsre` command, from a checkout."""

from dsre_app.cli import main

if __name__ == "__main__":
    main()

"""Starts the harness. Python compiles this file at every start, so the rest lies in cached modules."""

import sys

sys.path.append(__file__.rpartition("/")[0])
__import__("_selloi.server").server.serve()

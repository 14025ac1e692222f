"""Runs a submission for the judge. It imports little, since every import costs each submission."""

"""Finished matches and tournaments, each as one file of HTML that needs nothing else."""

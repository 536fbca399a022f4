"""Plugins, configuration and card files."""

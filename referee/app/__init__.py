"""The program: its command line, and the wiring behind each command."""

"""Configs, the protocol, stored runs, reports and the command line."""

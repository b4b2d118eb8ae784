"""Runs the stages in order: settings, scan, plan, port, render and write."""

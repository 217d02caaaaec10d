"""Turns files into claims, holds them against the rules, and names the mistakes."""

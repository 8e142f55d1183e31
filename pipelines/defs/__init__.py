"""Thin Dagster assets over the warehouse's own steps."""

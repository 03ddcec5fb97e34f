"""The promise of an export at a precision, checked in simulation."""

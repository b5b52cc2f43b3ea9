"""Recognizers and conversions: dates, money, measures, identifiers."""

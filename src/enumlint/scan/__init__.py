"""Cheap passes over source text. They choose what to parse and never judge a site."""

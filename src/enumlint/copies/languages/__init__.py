"""A module for each language, other than C and C++, that may repeat an enum."""

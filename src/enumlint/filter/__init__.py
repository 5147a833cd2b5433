"""What the user said is meant: directives, configuration and an earlier state."""

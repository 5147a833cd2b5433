"""An earlier state, from git or a baseline, and what is new since."""

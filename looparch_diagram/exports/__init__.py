"""Files for people and other programs to take further: routines, blueprints and starters."""

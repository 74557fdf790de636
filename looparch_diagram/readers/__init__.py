"""From files to the model, in three steps: parse, merge and resolve. `project.py` leads through them."""

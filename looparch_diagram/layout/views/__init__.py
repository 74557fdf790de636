"""One module for each kind of picture. Each makes a scene."""

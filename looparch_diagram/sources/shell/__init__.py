"""Shell scripts as commands, with no meaning attached to them."""

"""How an overview is laid out. A spine is a column of systems, with a column of groups on either side."""

"""What the views are built from: cards, icons, text, and the page around them."""

"""From the bytes of one file to what it declares: `syntax` makes a tree, and `formats` checks it."""

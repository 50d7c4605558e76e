"""comite and its peers, side by side. docs/speed.md explains each part."""

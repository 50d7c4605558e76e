"""Ways to build members, and one adapter for fitted models."""

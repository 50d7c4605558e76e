"""`comite predict`: label new rows with a method that is fitted again on a whole base."""

"""The tables of places that TabNet, SIDRA and the Atlas export. `read_table` and recipes both read them."""

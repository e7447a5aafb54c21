"""Everything that is seen on the table, drawn from shapes at whatever resolution the picture needs."""
